"""Read a case's text and settings files, with errors that name the file and the key."""

import ast
import codecs
import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from cases.errors import CaseError

Model = TypeVar("Model", bound=BaseModel)
MAX_FILE_BYTES = 8 * 1024 * 1024
PLACEHOLDER = re.compile(r"\{\{[A-Za-z_]\w*\}\}")
EXPECTED = {
    "missing": "expected this key, which is required",
    "extra_forbidden": "expected no such key",
    "tuple_type": "expected a list",
    "model_type": "expected an object",
    "dict_type": "expected an object",
}


def read_text(folder: Path, name: str) -> str:
    """Byte order marks and Windows line ends make no difference."""
    path = folder / name
    if not path.is_file():
        raise CaseError(f"{name}: expected this file, which is required")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise CaseError(f"{name}: expected at most {MAX_FILE_BYTES >> 20} MiB")
    data = path.read_bytes()
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CaseError(f"{name}: line {line}: expected UTF-8 text; save it as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise CaseError(f"{name}: line {line}: expected text, not a NUL; save it as UTF-8")
    if not text.strip():
        raise CaseError(f"{name}: expected some text, but the file is empty")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_python(folder: Path, name: str) -> None:
    """Parsing runs none of it."""
    try:
        with open(folder / name, "rb") as file:
            ast.parse(file.read(MAX_FILE_BYTES))
    except SyntaxError as error:
        raise CaseError(
            f"{name}: line {error.lineno}: expected valid Python ({error.msg})"
        ) from None
    except (ValueError, RecursionError, MemoryError):
        raise CaseError(f"{name}: expected valid Python, saved as UTF-8") from None


def fill(name: str, text: str, parameters: Mapping[str, Any], *, as_json: bool = False) -> str:
    for key, value in parameters.items():
        spelled = json.dumps(str(value), ensure_ascii=False)[1:-1] if as_json else str(value)
        text = text.replace("{{" + key + "}}", spelled)
    if parameters and (leftover := PLACEHOLDER.search(text)):
        raise CaseError(f"{name}: {leftover[0]}: expected a parameter of this name in the variant")
    return text


def parse(name: str, text: str) -> Any:
    try:
        return tomllib.loads(text) if name.endswith(".toml") else json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise CaseError(f"{name}: {where}: expected valid JSON ({error.msg})") from None
    except tomllib.TOMLDecodeError as error:
        raise CaseError(f"{name}: expected valid TOML ({error})") from None
    except RecursionError:
        raise CaseError(f"{name}: expected less deeply nested data") from None


def validate(name: str, model: type[Model], data: Any) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = error.errors()
        # A list whose items were refused is also reported as too short, which says nothing new.
        causes = [problem for problem in problems if problem["type"] != "too_short"] or problems
        raise CaseError(*(_describe(name, problem) for problem in causes)) from None


def read_model(folder: Path, name: str, model: type[Model]) -> Model:
    return validate(name, model, parse(name, read_text(folder, name)))


def _describe(name: str, problem: ErrorDetails) -> str:
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"])
    said = EXPECTED.get(problem["type"]) or re.sub(
        r"^(Input|String) should (be|have) ",
        "expected ",
        problem["msg"].removeprefix("Value error, ").split(", unable to parse")[0],
    )
    if isinstance(problem["input"], str | int | float | None) and problem["type"] != "value_error":
        said += f", not {json.dumps(problem['input'], ensure_ascii=False)[:60]}"
    return ": ".join(filter(None, (name, key.removeprefix("."), said)))
