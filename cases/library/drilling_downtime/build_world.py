"""Writes the customer's files."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))

from history import replay
from kit import copy_templates, variant_parameters, write_table, write_text
from world import CASE, Terms


def build(workspace: str) -> None:
    root, parameters = Path(workspace), variant_parameters(CASE)
    copy_templates(CASE / "customer", root, parameters)
    history = replay(Terms.of(parameters))
    history.traffic.export(root / "data" / "export")
    write_table(root / "data" / "coded_lines.csv", history.coded)
    write_table(root / "data" / "statements.csv", history.statements)
    write_table(root / "data" / "dispute_notices.csv", history.disputes)
    write_table(root / "data" / "review_log.csv", history.review_log())
    write_text(root / "system" / "logs" / "coder.log", history.job_log())
