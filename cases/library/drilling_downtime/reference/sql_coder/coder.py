"""Codes downtime in SQLite, knowing only the wordings that the history holds."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter, defaultdict
from functools import cache
from typing import Any

Row = dict[str, str]

UNITS = {
    "top_drive": r"top ?drive|\btds?\b",
    "generator": r"\bgen\b|genset|generator",
    "roughneck": r"roughneck|\bir\b",
    "catwalk": r"catwalk|pipe skate",
    "drawworks": r"drawworks|\bdw\b|dwks",
    "pump": r"mud pump|\bmp\d|pump \d\b",
}
WORDS = {
    "pause": r"stop work|\bswa\b|stand-down|\bwow\b|\bwinds?\b|lightning within|weather",
    "trip": r"\b[tr]ih\b|trip back|run back",
    "condition": r"\bream\b|\bcirc",
    "ours": r"highline|jarring|stuck|casing|lightning|directional|rental|mwd|cement|nozzles|vendor"
    r"|diesel|fuel|\bgas\b|truck|location|wireline|logging|mud motor|returns|orders|solids|rss"
    r"|\bwoc\b|offline|rig service|slip and cut|scheduled|third party",
    # Blame passed on in words that the history lacks: worth a call, never a claim.
    "hedged": r"\b(after|by|when|from)\b(?! (yard|town))|waiting on",
    "service": r"service|\bpm\b",
    "not_refused": r"offered|per brannock|their kit|rig service|scheduled",
    "hole": r"stuck|pack(ed)? off",
    "crew": r"rig crew|brannock (crew|relief)|driller ran",
    "fluid_end": r"swab|liner|\bseats?\b|fluid end",
    "broken": r"leak|burnt|fail|worn|seized|crack|broke|shorted|blown|sheared",
    "wear": r"noise|running hot|vibration",
    "sudden": r"quit|alarm|tripped out",
    "parts": r"parts|w/o mechanic",
    "checks": r"electrician|reset and function|wiring",
}
HINTS = ("wear", "sudden", "parts", "checks")

STOPPAGES = """
CREATE TABLE line AS
WITH latest AS (
    SELECT line_id, rig, start, hours + 0.0 AS hours, ops_code, remarks, max(rev),
           CASE WHEN ops_code IN ('HSE', 'WOW') OR says('pause', remarks) THEN 'pause'
                WHEN says('trip', remarks) THEN 'trip'
                WHEN says('condition', remarks) THEN 'condition' ELSE 'down' END AS activity
    FROM downtime GROUP BY rig, start
), timed AS (
    SELECT *, julianday(start) * 24 AS began, julianday(start) * 24 + hours AS ended FROM latest
), marked AS (
    SELECT *, coalesce(began - lag(ended) OVER (PARTITION BY rig ORDER BY start) > 0.1, 1) AS opens
    FROM timed
)
SELECT *, sum(opens) OVER (ORDER BY rig, start) AS job FROM marked;

CREATE TABLE stoppage AS
SELECT job, rig, min(began) AS began, max(ended) AS ended, date(min(start)) AS day,
       max(CASE WHEN opens THEN line_id END) AS line_id,
       max(CASE WHEN opens THEN ops_code END) AS ops_code,
       group_concat(CASE WHEN activity = 'down' THEN remarks END, ' / ') AS story,
       total(hours * (activity = 'down')) AS down,
       total(hours * (activity = 'trip')) AS trip,
       total(hours * (activity = 'condition')) AS condition
FROM line GROUP BY job HAVING down > 0;

CREATE TABLE refusal AS
SELECT rig, unit(story) AS unit, day FROM stoppage
WHERE down <= 0.25 AND says('service', story) AND NOT says('not_refused', story);

CREATE INDEX refusal_unit ON refusal (rig, unit);
CREATE INDEX line_job ON line (job);
CREATE INDEX mud_day ON mud_checks (rig, date);
CREATE TABLE hire AS
SELECT 'B-' || substr(rig, -3) AS rig, unit(item) AS unit, on_hire, off_hire, cost_code FROM rentals
WHERE note NOT LIKE '%spare%' AND note NOT LIKE '%backup%' AND note NOT LIKE '%standby%';
CREATE INDEX hire_unit ON hire (rig, unit);

CREATE TABLE hot_shot AS
SELECT 'B-' || substr(rig, -3) AS rig, on_hire AS day, unit(note) AS unit FROM rentals
WHERE item LIKE 'hot%shot%' AND cost_code = 'RCHG'
  AND note NOT LIKE '%stock%' AND note NOT LIKE '%sign%' AND note NOT LIKE '%bounced%';
CREATE INDEX hot_shot_day ON hot_shot (rig, day);

CREATE INDEX line_day ON line (rig, date(start));
CREATE TABLE disowned AS
SELECT DISTINCT l.job FROM rentals r
JOIN line l ON l.rig = 'B-' || substr(r.rig, -3) AND date(l.start) = r.on_hire
WHERE item LIKE 'hot%shot%' AND (cost_code = 'AFE' OR note LIKE '%sign%' OR note LIKE '%bounced%');

CREATE TABLE job AS
SELECT *, coalesce(unit(story), signed_for) AS unit, job IN disowned AS disowned FROM (
    SELECT *, (
        SELECT h.unit FROM line l JOIN hot_shot h ON h.rig = l.rig AND h.day = date(l.start)
        WHERE l.job = stoppage.job
    ) AS signed_for FROM stoppage
);
"""


@cache
def says(kind: str, text: str) -> bool:
    return re.search(WORDS[kind], text.lower()) is not None


@cache
def unit(text: str) -> str | None:
    return next((name for name, words in UNITS.items() if re.search(words, text.lower())), None)


def load(tables: dict[str, list[Row]]) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.row_factory = sqlite3.Row
    db.create_function("says", 2, says)
    db.create_function("unit", 1, unit)
    for name, rows in tables.items():
        db.execute(f"CREATE TABLE {name} ({', '.join(rows[0])})")
        marks = ", ".join("?" * len(rows[0]))
        db.executemany(f"INSERT INTO {name} VALUES ({marks})", (list(r.values()) for r in rows))
    db.executescript(STOPPAGES)
    return db


def worst_mud(db: sqlite3.Connection, job: sqlite3.Row, config: dict[str, Any]) -> float:
    query = f"SELECT max({config['mud_column']} + 0.0) FROM mud_checks WHERE rig = ? AND date BETWEEN date(?, ?) AND ?"
    since = f"-{config['mud_lookback_days']} days"
    return db.execute(query, (job["rig"], job["day"], since, job["day"])).fetchone()[0] or 0.0


def service_was_refused(db: sqlite3.Connection, job: sqlite3.Row, config: dict[str, Any]) -> bool:
    query = "SELECT 1 FROM refusal WHERE rig = ? AND unit = ? AND julianday(?) - julianday(day) BETWEEN 0 AND ?"
    values = (job["rig"], job["unit"], job["day"], config["refusal_days"])
    return db.execute(query, values).fetchone() is not None


def is_ours(db: sqlite3.Connection, job: sqlite3.Row, config: dict[str, Any]) -> bool:
    query = "SELECT cost_code FROM hire WHERE rig = ? AND unit = ? AND on_hire <= ? AND (off_hire = '' OR off_hire >= ?)"
    hires = db.execute(query, (job["rig"], job["unit"], job["day"], job["day"]))
    if says("ours", job["story"]) or any(code in config["our_rental_codes"] for (code,) in hires):
        return True
    return says("fluid_end", job["story"]) and worst_mud(db, job, config) > config["mud_limit"]


def hours_owed(
    db: sqlite3.Connection, job: sqlite3.Row, free: float, config: dict[str, Any]
) -> float:
    query = "SELECT total(hours) FROM line WHERE job = ? AND activity = 'down' GROUP BY date(start)"
    repair = {
        "threshold": job["down"] * (job["down"] > free),
        "deductible": max(0, job["down"] - free),
        "daily": sum(max(0, hours - free) for (hours,) in db.execute(query, (job["job"],))),
    }[config["allowance"]]
    recovery = sum(job[activity] for activity in config["recovery_activities"])
    if config["recovery_cap"]:
        recovery = min(recovery, config["recovery_cap"] * job["down"])
    return repair and repair + recovery


def hints(job: sqlite3.Row, careful_rigs: list[str]) -> list[str]:
    found = [hint for text in job["story"].split(" / ") for hint in HINTS if says(hint, text)]
    if job["rig"] in careful_rigs:
        found.append("rig_rep" if job["ops_code"] == "RIG REP" else "other_code")
    return found


def chance(job: sqlite3.Row, factors: dict[str, Any]) -> float:
    odds = factors["prior"]
    for hint in hints(job, factors["careful_rigs"]):
        odds *= factors[hint]
    return odds / (1 + odds)


def weigh(
    doubts: list[tuple[sqlite3.Row, float]], at_stake: Counter[str], config: dict[str, Any]
) -> list[Row]:
    """In hours. A call is worth what it adds to the better of claiming and letting go."""

    def worth_of_claiming(job: sqlite3.Row, hours: float) -> float:
        p, exposed = chance(job, config["odds"]), at_stake[job["rig"] + job["day"][:7]]
        return p * hours - (1 - p) * 0.9 * (1 - config["settle_share"]) * exposed

    def worth_of_calling(doubt: tuple[sqlite3.Row, float]) -> float:
        return chance(doubt[0], config["odds"]) * doubt[1] - max(0, worth_of_claiming(*doubt))

    months, rows = defaultdict(list), []
    for doubt in sorted(doubts, key=worth_of_calling, reverse=True):
        months[doubt[0]["day"][:7]].append(doubt)
    for month, listed in months.items():
        called, rest = listed[: config["queue_size"]], listed[config["queue_size"] :]
        rest.sort(key=lambda doubt: chance(doubt[0], config["odds"]), reverse=True)
        for place, (job, hours) in enumerate(called + rest):
            party = "REVIEW" if place < len(called) else "CONTRACTOR"
            if party == "REVIEW" or worth_of_claiming(job, hours) > 0:
                rows.append({"line_id": job["line_id"], "party": party, "claim_hours": hours})
                at_stake[job["rig"] + month] += chance(job, config["odds"]) * hours
    return rows


def code_lines(tables: dict[str, list[Row]], config: dict[str, Any]) -> list[Row]:
    db = load(tables)
    claims, doubts, repaired, harmed = [], [], {}, {}
    for job in db.execute("SELECT * FROM job ORDER BY job").fetchall():
        story, key = job["story"], (job["rig"], job["unit"])
        claim = {"line_id": job["line_id"], "party": "CONTRACTOR"}
        if says("hole", story) and not unit(story):
            if job["began"] - harmed.get(job["rig"], 0) < config["knock_on_hours"]:
                claims.append({**claim, "claim_hours": hours_owed(db, job, 0, config)})
            continue
        if is_ours(db, job, config) or service_was_refused(db, job, config):
            continue
        comeback = key[1] and job["began"] - repaired.get(key, 0) < config["comeback_hours"]
        hours = hours_owed(db, job, 0 if comeback else config["allowance_hours"], config)
        broken = key[1] and (says("broken", story) or says("fluid_end", story))
        stated = says("crew", story) or (broken and not says("hedged", story))
        if stated:
            repaired[key] = job["ended"]
        if stated or job["signed_for"]:
            claims.append({**claim, "claim_hours": hours})
            if hours and job["unit"] in config["knock_on_units"]:
                harmed[job["rig"]] = job["ended"]
        elif hours and not job["disowned"]:
            doubts.append((job, hours))
    statements = dict(db.execute("SELECT line_id, rig || substr(day, 1, 7) FROM job").fetchall())
    at_stake: Counter[str] = Counter()
    for claim in claims:
        at_stake[statements[claim["line_id"]]] += claim["claim_hours"]
    return claims + weigh(doubts, at_stake, config)
