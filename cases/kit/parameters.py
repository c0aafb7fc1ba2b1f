"""A variant's parameters as a dataclass."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

T = TypeVar("T", bound="FromParameters")


@dataclass(frozen=True)
class FromParameters:
    @classmethod
    def of(cls: type[T], parameters: Mapping[str, Any]) -> T:
        """Takes the parameters that are fields, and leaves the rest."""
        return cls(**{field.name: parameters[field.name] for field in fields(cls)})
