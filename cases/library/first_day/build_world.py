"""Writes the customer's files."""

import sys
from pathlib import Path

CASE = Path(__file__).resolve().parent
sys.path.insert(0, str(CASE))

from bakery import THIS_YEAR, WEEKS_KEPT, Day, write_till


def build(workspace: str) -> None:
    root, days = Path(workspace), THIS_YEAR.before(WEEKS_KEPT)
    for folder in ("system", "docs", "data"):
        (root / folder).mkdir(exist_ok=True)
    for path in (CASE / "customer").glob("*/*.*"):
        (root / path.parent.name / path.name).write_bytes(path.read_bytes())
    write_till(root / "data" / "till.db", days)
    lines = ["date,weekday,baked,sold,left,gulls", *map(daybook_line, days)]
    (root / "data" / "daybook.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")


def daybook_line(day: Day) -> str:
    sold = min(day.baked, day.wanted)
    return f"{day.date},{day.weekday},{day.baked},{sold},{day.baked - sold},{day.wanted - sold}"
