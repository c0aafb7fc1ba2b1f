"""Start a new case: the skeleton, with its own kit and the schemas that editors need."""

import json
import shutil
from pathlib import Path

from cases.contents import Contents
from cases.errors import CaseError
from cases.format import CASE_ID, OLD_SNAPSHOT
from cases.json_schemas import FILES, schema_name, write_schemas

SKELETON = Path(__file__).resolve().parent / "skeleton"
# Copies in the case, so that an editor needs no server and the case names no machine.
SCHEMAS = ".schemas"


def create_case(*, case_id: str, parent: Path) -> Path:
    if not CASE_ID.fullmatch(case_id) or OLD_SNAPSHOT.fullmatch(case_id):
        raise CaseError(
            f"case id {case_id[:100]!r}: expected 1 to 80 of a-z, 0-9 and _, "
            "not ending in _r and digits"
        )
    path = parent / case_id
    try:
        path.mkdir()
    except FileExistsError:
        raise CaseError(f"{path} already exists; choose another id, or move it away") from None
    try:
        Contents(SKELETON).copy_to(path)
        _point_editors_at_schemas(path)
    except BaseException:
        shutil.rmtree(path, ignore_errors=True)
        raise
    return path


def _point_editors_at_schemas(case: Path) -> None:
    write_schemas(case / SCHEMAS)
    for name in FILES:
        schema, text = f"./{SCHEMAS}/{schema_name(name)}", (case / name).read_text(encoding="utf-8")
        if name == "variants.json":
            # Every key in this file is a variant, so the pointer goes beside it.
            name = ".vscode/settings.json"
            pointer = {"fileMatch": ["variants.json"], "url": schema}
            text = json.dumps({"json.schemas": [pointer]}, indent=2) + "\n"
        elif name.endswith(".toml"):
            text = f"#:schema {schema}\n{text}"
        else:
            text = text.replace("{", f'{{\n  "$schema": "{schema}",', 1)
        (case / name).parent.mkdir(exist_ok=True)
        (case / name).write_text(text, encoding="utf-8")
