"""Writes the customer's files."""

import sys
from pathlib import Path

CASE = Path(__file__).resolve().parent
sys.path.insert(0, str(CASE))

from bakery import THIS_YEAR, WEEKS_KEPT, write_till
from kit import copy_templates, write_table


def build(workspace: str) -> None:
    root, days = Path(workspace), THIS_YEAR.before(WEEKS_KEPT)
    copy_templates(CASE / "customer", root)
    write_table(root / "data" / "daybook.csv", [day.daybook_row() for day in days])
    write_till(root / "data" / "till.db", days)
