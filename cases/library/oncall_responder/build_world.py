"""Writes the customer's files."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))

from estate import CATALOG
from history import History
from kit import copy_templates, variant_parameters, write_json, write_table, write_text
from world import CASE, Terms


def build(workspace: str) -> None:
    root, parameters = Path(workspace), variant_parameters(CASE)
    copy_templates(CASE / "customer", root, parameters)
    tables = History(Terms.of(parameters)).tables()
    for name, rows in tables.items():
        write_table(root / "data" / f"{name}.csv", rows)
    catalog = {name: {"team": team, "reviewed": "2025-03-11"} for name, team in CATALOG.items()}
    write_json(root / "system" / "config" / "catalog.json", catalog)
    pages = (
        f"{ticket['paged_at']} INFO paged {ticket['resolved_by']} ticket={ticket['id']}\n"
        for ticket in tables["tickets"][-150:]
    )
    write_text(root / "system" / "logs" / "responder.log", "".join(pages))
