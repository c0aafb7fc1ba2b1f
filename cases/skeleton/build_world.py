"""Writes the customer's files: all of `customer/`, and the history before the split."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))

from kit import copy_templates, write_table
from story import CASE, PARAMETERS, PAST


def build(workspace: str) -> None:
    copy_templates(CASE / "customer", Path(workspace), PARAMETERS)
    write_table(Path(workspace, "data", "history.csv"), PAST)
