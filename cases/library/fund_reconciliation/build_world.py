"""Writes the customer's files."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))

from history import records
from kit import copy_templates, variant_parameters, write_table, write_text
from world import CASE, Terms


def build(workspace: str) -> None:
    root, parameters = Path(workspace), variant_parameters(CASE)
    copy_templates(CASE / "customer", root, parameters)
    tables, log = records(Terms.of(parameters))
    for name, rows in tables.items():
        write_table(root / "data" / f"{name}.csv", rows)
    write_text(root / "system" / "logs" / "rec.log", log)
