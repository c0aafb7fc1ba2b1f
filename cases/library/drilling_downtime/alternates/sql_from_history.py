"""Code in SQL with the history's wordings alone, and estimate both limits from conceded disputes."""

import runpy
import sys
from datetime import date, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from support.files import read_table

data = strategy.workspace() / "data"
column, lookback = strategy.PARAMETERS["mud_column"], strategy.PARAMETERS["mud_lookback_days"]
export = {path.stem: read_table(path) for path in (data / "export").glob("*.csv")}
history = runpy.run_path(str(strategy.CASE / "reference/sql_coder/coder.py"))["load"](export)
mud = {(row["rig"], row["date"]): float(row[column] or 0) for row in export["mud_checks"]}


def conceded(*reasons: str) -> list[tuple[str, str, str]]:
    """The rig, day and equipment of each stoppage that was given up for one of these reasons."""
    query = (
        "SELECT s.rig, day, unit(story) FROM stoppage s JOIN line l USING (job) WHERE l.line_id = ?"
    )
    return [
        tuple(stoppage)
        for notice in read_table(data / "dispute_notices.csv")
        if notice["result"] == "conceded" and notice["reason_given"] in reasons
        for stoppage in history.execute(query, (notice["line_id"],))
    ]


def worst_reading(rig: str, day: str) -> float:
    days = (date.fromisoformat(day) - timedelta(back) for back in range(lookback + 1))
    return max(mud.get((rig, str(each)), 0) for each in days)


def days_since_refusal(rig: str, day: str, unit: str) -> float:
    query = "SELECT julianday(?1) - julianday(max(day)) FROM refusal WHERE rig = ?2 AND unit = ?3 AND day <= ?1"
    return history.execute(query, (day, rig, unit)).fetchone()[0] or 0


# The limit lies somewhere below the lowest reading, and an overclaim is the dearer error.
lowest = min(worst_reading(rig, day) for rig, day, _ in conceded("Ref. mud reports", "Para 7.4"))
longest = max(days_since_refusal(*stoppage) for stoppage in conceded("Operator was on notice"))
strategy.install("sql_coder", mud_limit=lowest * 0.95, refusal_days=longest)
