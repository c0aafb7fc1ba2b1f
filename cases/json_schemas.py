"""JSON Schemas of a case's settings files, for editors. ``scripts/schemas`` publishes them."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from cases.schemas import Catalog, Engagement, Truth, Variants, Walkthrough
from stakeholders.script import Script

FILES: dict[str, tuple[type[BaseModel], str]] = {
    "catalog.toml": (Catalog, "How the case is listed. With it, the added admission rules apply."),
    "engagement.json": (Engagement, "The rules of the engagement, and what it runs."),
    "npcs.json": (Script, "The customer's staff, and all that they can say."),
    "truth.json": (Truth, "What a good engagement finds out. Other keys belong to the case."),
    "variants.json": (Variants, "Each variant's parameters, by name. None inherits from `base`."),
    "walkthrough.json": (Walkthrough, "A good engagement, which admission plays."),
}
# Placeholders are filled before these are read, so a quoted one may stand for any value.
FILLED_IN = ("npcs.json", "walkthrough.json")
PLACEHOLDER = r"\{\{\w+\}\}"


class Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema_name(file: str) -> str:
    return f"{Path(file).stem}.schema.json"


def schema_text(file: str) -> str:
    model, description = FILES[file]
    schema = model.model_json_schema(schema_generator=Untitled)
    schema.update(title=file, description=description)
    if model is Variants:
        schema["required"] = ["base"]
    if file in FILLED_IN:
        for part in (schema, *schema["$defs"].values()):
            for key in part["properties"].values():
                _allow_placeholder(key)
    return json.dumps({"$schema": Untitled.schema_dialect, **schema}, indent=2) + "\n"


def _allow_placeholder(value: dict[str, Any]) -> None:
    for inner in (*value.get("anyOf", ()), *([value["items"]] if "items" in value else ())):
        _allow_placeholder(inner)
    if "pattern" in value:
        value["pattern"] += f"|{PLACEHOLDER}"
    elif value.get("type") in ("boolean", "integer", "number"):
        value.update(type=[value["type"], "string"], pattern=PLACEHOLDER)


def write_schemas(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in FILES:
        (folder / schema_name(file)).write_text(schema_text(file), encoding="utf-8")
