"""Routing a file of stakeholders and queries, for ``fdegym route``."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from stakeholders.routing.base import Router
from stakeholders.script import Id, Pattern, Person, Topic


class BadRoutingFile(Exception):
    """The message names the file, the key and what was expected."""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore")

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: object) -> object:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return data


class SetTopic(_Part):
    id: Id
    about: str = ""
    examples: tuple[str, ...] = ()
    answer: str = ""
    facts: tuple[str, ...] = ()
    requires: tuple[Pattern, ...] = ()


class Query(_Part):
    """Labels are not read, so they cannot sway the routing or spoil a file."""

    text: str


class Stakeholder(_Part):
    id: Id
    role: str = ""
    topics: tuple[SetTopic, ...]
    not_about: tuple[str, ...] = ()
    queries: tuple[Query, ...]

    def person(self) -> Person:
        return Person(
            id=self.id,
            name="",
            role=self.role,
            blurb="",
            fallback="",
            topics=tuple(Topic(**topic.model_dump()) for topic in self.topics),
            not_about=self.not_about,
        )


class _RoutingSet(_Part):
    stakeholders: tuple[Stakeholder, ...]


_EXPECTED = {
    "missing": "this key",
    "tuple_type": "a list",
    "model_type": "an object",
    "string_type": "text",
    "string_too_short": "text that is not empty",
}


def route_queries(
    stakeholders: Iterable[Stakeholder], router: Router
) -> dict[str, list[list[str]]]:
    """The topics answered for each query, by stakeholder."""
    routed = {}
    for stakeholder in stakeholders:
        person = stakeholder.person()
        routed[stakeholder.id] = [
            list(router.route(person, query.text).topics) for query in stakeholder.queries
        ]
    return routed


def read_set(path: Path) -> tuple[Stakeholder, ...]:
    """Raises BadRoutingFile."""
    try:
        stakeholders = _RoutingSet.model_validate(_read_json(path)).stakeholders
    except ValidationError as error:
        first = error.errors()[0]
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        expected = _EXPECTED.get(first["type"])
        problem = f"expected {expected}" if expected else first["msg"].removeprefix("Value error, ")
        raise BadRoutingFile(f"{path}: {key.lstrip('.') or 'top level'}: {problem}.") from None

    _refuse_repeats(path, "stakeholders", [stakeholder.id for stakeholder in stakeholders])
    for number, stakeholder in enumerate(stakeholders):
        key = f"stakeholders[{number}].topics"
        _refuse_repeats(path, key, [topic.id for topic in stakeholder.topics])
        for place, topic in enumerate(stakeholder.topics):
            if not "".join((topic.about, *topic.examples)).strip():
                raise BadRoutingFile(f"{path}: {key}[{place}]: expected 'about' or 'examples'.")
    return stakeholders


def _refuse_repeats(path: Path, key: str, ids: list[str]) -> None:
    for place, name in enumerate(ids):
        if name in ids[:place]:
            raise BadRoutingFile(
                f"{path}: {key}[{place}].id: expected a new id, not {name!r} again."
            )


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "the file is empty"
    if after.startswith("```"):
        return "remove the Markdown fence"
    if after.startswith(("//", "/*", "#")):
        return "remove the comment"
    if after.startswith(("'", "“", "”")):
        return "use straight double quotes"
    # From Python 3.13 the error points at the comma, and no longer at the bracket.
    if re.match(r",\s*[]}]", after) or (before.endswith(",") and after.startswith(("]", "}"))):
        return "remove the comma before the closing bracket"
    return error.msg


def _read_json(path: Path) -> object:
    try:
        # Given bytes, json recognises UTF-8, UTF-16 and UTF-32, with or without a BOM.
        return json.loads(path.read_bytes())
    except OSError as error:
        raise BadRoutingFile(f"{path}: cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise BadRoutingFile(
            f"{path}: byte {error.start}: expected UTF-8 or UTF-16 text. Save the file as UTF-8."
        ) from None
    except json.JSONDecodeError as error:
        raise BadRoutingFile(
            f"{path}: line {error.lineno}, column {error.colno}: expected JSON ({_cause(error)})."
        ) from None
    except (RecursionError, ValueError):
        raise BadRoutingFile(f"{path}: expected JSON of ordinary depth and size.") from None
