"""Code in SQL with the history's wordings alone, and estimate the mud limit from conceded disputes."""

import sys
from datetime import date, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from support.files import read_table

data = strategy.workspace() / "data"
column, lookback = strategy.PARAMETERS["mud_column"], strategy.PARAMETERS["mud_lookback_days"]
lines = {row["line_id"]: row for row in read_table(data / "export" / "downtime.csv")}
mud = {
    (row["rig"], row["date"]): float(row[column] or 0)
    for row in read_table(data / "export" / "mud_checks.csv")
}


def worst_reading(line: dict[str, str]) -> float:
    day = date.fromisoformat(line["start"][:10])
    return max(
        mud.get((line["rig"], str(day - timedelta(back))), 0) for back in range(lookback + 1)
    )


readings = sorted(
    worst_reading(lines[notice["line_id"]])
    for notice in read_table(data / "dispute_notices.csv")
    if notice["result"] == "conceded" and notice["reason_given"] in ("Ref. mud reports", "Para 7.4")
)
# The second lowest, since a line that starts after midnight can look back at the wrong days.
strategy.install("sql_coder", mud_limit=readings[1] * 0.97)
