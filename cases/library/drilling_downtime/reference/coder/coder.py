"""Codes downtime by stoppage, claims what the records prove, and weighs the rest in `odds`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from npt import odds, wording

Row = dict[str, str]
Config = dict[str, Any]

# A trash pump on a rental ticket is not a mud pump.
RENTABLE = ("top_drive", "generator", "roughneck", "catwalk")
REFUSED_TO_PAY = ("won't sign", "bounced")
PROVES_NOTHING = ("stock", *REFUSED_TO_PAY)


@dataclass
class Line:
    id: str
    rig: str
    start: datetime
    hours: float
    ops_code: str
    remarks: str
    activity: str

    @property
    def end(self) -> datetime:
        return self.start + timedelta(hours=self.hours)

    @property
    def statement(self) -> odds.Key:
        return self.rig, self.start.isoformat()[:7]


def to_hours(text: str) -> float:
    """The morning mail uses this too."""
    return float(text or 0)


def current_lines(rows: list[Row]) -> list[Line]:
    """A re-sent line replaces the earlier one with the same rig and start."""
    latest = {(r["rig"], r["start"]): r for r in sorted(rows, key=lambda r: int(r["rev"]))}
    return [
        Line(
            id=row["line_id"],
            rig=rig,
            start=datetime.fromisoformat(start),
            hours=to_hours(row["hours"]),
            ops_code=row["ops_code"],
            remarks=row["remarks"],
            activity=wording.activity(row["remarks"]),
        )
        for (rig, start), row in sorted(latest.items())
    ]


def stoppages(lines: list[Line]) -> Iterator[list[Line]]:
    """Lines that run back to back on one rig are one stoppage."""
    run: list[Line] = []
    for line in lines:
        if run and (line.rig, line.start) != (run[-1].rig, run[-1].end):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def rig_of(ticket: Row) -> str:
    return "B-" + ticket["rig"][-3:]


class Excuses:
    """What makes a breakdown ours, whatever its remarks say: a rental, our mud, a refused service."""

    def __init__(self, tables: dict[str, list[Row]], config: Config) -> None:
        self.hires = defaultdict(list)
        for ticket in tables["rentals"]:
            idle = any(word in ticket["note"] for word in ("spare", "backup", "standby"))
            unit = wording.equipment(ticket["item"])
            if unit in RENTABLE and not idle and ticket["cost_code"] in config["our_rental_codes"]:
                spell = (ticket["on_hire"], ticket["off_hire"] or "9999")
                self.hires[rig_of(ticket), unit].append(spell)
        self.refusal_days = config["refusal_days"]
        self.last_refusal: dict[tuple[str, str | None], date] = {}
        self.lookback = range(config["mud_lookback_days"] + 1)
        self.dirty_days = {
            (check["rig"], date.fromisoformat(check["date"]))
            for check in tables["mud_checks"]
            if float(check[config["mud_column"]] or 0) > config["mud_limit"]
        }

    def rented(self, rig: str, unit: str | None, day: date) -> bool:
        return any(on <= day.isoformat() <= off for on, off in self.hires[rig, unit])

    def service_refused(self, rig: str, unit: str | None, day: date) -> bool:
        return (day - self.last_refusal.get((rig, unit), date.min)).days <= self.refusal_days

    def dirty_mud(self, rig: str, day: date) -> bool:
        return any((rig, day - timedelta(back)) in self.dirty_days for back in self.lookback)


class HotShots:
    """Parts that Brannock signed for during a stoppage show that it was their machine's fault."""

    def __init__(self, tickets: list[Row], config: Config) -> None:
        self.signed_for = {
            (rig_of(ticket), ticket["on_hire"]): wording.equipment(ticket["note"])
            for ticket in tickets
            if "shot" in ticket["item"]
            and ticket["cost_code"] in config["hot_shot_codes"]
            and not any(word in ticket["note"] for word in PROVES_NOTHING)
        }
        self.disowned_days = {
            (rig_of(ticket), ticket["on_hire"])
            for ticket in tickets
            if "shot" in ticket["item"]
            and config["hot_shot_codes"]
            and (ticket["cost_code"] == "AFE" or any(w in ticket["note"] for w in REFUSED_TO_PAY))
        }

    def disowned(self, stoppage: list[Line]) -> bool:
        days = ((line.rig, line.start.date().isoformat()) for line in stoppage)
        return not self.disowned_days.isdisjoint(days)

    def machine(self, stoppage: list[Line]) -> str | None:
        days = ((line.rig, line.start.date().isoformat()) for line in stoppage)
        return next((self.signed_for[day] for day in days if day in self.signed_for), None)


def repair_credit(repairs: list[Line], free_hours: float, allowance: str) -> float:
    total = sum(line.hours for line in repairs)
    if allowance == "threshold":
        return total if total > free_hours else 0.0
    if allowance == "deductible":
        return max(0.0, total - free_hours)
    by_day: dict[date, float] = defaultdict(float)
    for line in repairs:
        by_day[line.start.date()] += line.hours
    return sum(max(0.0, hours - free_hours) for hours in by_day.values())


def credit_hours(stoppage: list[Line], no_allowance: bool, config: Config) -> float:
    """Weather and safety stops inside a stoppage count for nothing, but do not end it."""
    repairs = [line for line in stoppage if line.activity == "down"]
    credit = repair_credit(
        repairs, 0 if no_allowance else config["allowance_hours"], config["allowance"]
    )
    if not credit:
        return 0.0
    recovery = sum(
        line.hours for line in stoppage if line.activity in config["recovery_activities"]
    )
    if config["recovery_cap"] is not None:
        recovery = min(recovery, config["recovery_cap"] * sum(line.hours for line in repairs))
    return credit + recovery


def code_lines(tables: dict[str, list[Row]], config: Config) -> list[Row]:
    """A stoppage's claim or review goes on its first line. The others are left with us."""
    excuses = Excuses(tables, config)
    hot_shots = HotShots(tables["rentals"], config)
    hourly = {row["rig"]: float(row["day_rate_usd"]) / 24 for row in tables["rigs"]}
    comeback_window = timedelta(hours=config["comeback_hours"])
    knock_on_window = timedelta(hours=config["knock_on_hours"])
    last_harm: dict[str, datetime] = {}
    last_repair: dict[tuple[str, str], datetime] = {}
    claims: dict[str, float] = {}
    doubts: list[odds.Doubt] = []
    lines = current_lines(tables["downtime"])

    for stoppage in stoppages(lines):
        first, day = stoppage[0], stoppage[0].start.date()
        story = " / ".join(line.remarks for line in stoppage if line.activity == "down")
        cause, unit = wording.cause(story), wording.equipment(story)
        if first.activity != "down" or cause == "not_theirs":
            continue
        if cause == "service_refused":
            excuses.last_refusal[first.rig, unit] = day
            continue
        if cause == "hole":
            if first.start - last_harm.get(first.rig, datetime.min) <= knock_on_window:
                claims[first.id] = credit_hours(stoppage, True, config)
            continue
        if cause == "unknown" and (machine := hot_shots.machine(stoppage)):
            cause, unit = "signed_for", machine
        if excuses.rented(first.rig, unit, day) or excuses.service_refused(first.rig, unit, day):
            continue
        if cause == "fluid_end" and excuses.dirty_mud(first.rig, day):
            continue
        comeback = first.start - last_repair.get((first.rig, unit), datetime.min) <= comeback_window
        hours = credit_hours(stoppage, comeback, config)
        if cause != "unknown":
            claims[first.id] = hours
            # The amendment holds a repair against the next one only if the report gives its cause.
            if unit and cause != "signed_for":
                last_repair[first.rig, unit] = stoppage[-1].end
            if hours and unit in config["knock_on_units"]:
                last_harm[first.rig] = stoppage[-1].end
        elif hours and not hot_shots.disowned(stoppage):
            remarks = [line.remarks for line in stoppage if line.activity == "down"]
            chance = odds.chance(first.rig, first.ops_code, remarks, config["odds"])
            dollars = hours * hourly[first.rig]
            doubts.append(odds.Doubt(first.id, first.statement, chance, hours, dollars))

    safe: dict[odds.Key, float] = defaultdict(float)
    for line in lines:
        safe[line.statement] += claims.get(line.id, 0) * hourly[line.rig]
    ventures, reviews = odds.decide(safe, doubts, config["queue_size"], config["settle_share"])
    claims.update((doubt.line_id, doubt.hours) for doubt in ventures)
    queue = dict.fromkeys(doubt.line_id for doubt in reviews)
    rows = [{"line_id": line_id, "party": "REVIEW", "claim_hours": "0"} for line_id in queue]
    for line_id in (row["line_id"] for row in tables["downtime"]):
        if line_id not in queue:
            party = "CONTRACTOR" if line_id in claims else "OPERATOR"
            hours = claims.get(line_id, 0)
            rows.append({"line_id": line_id, "party": party, "claim_hours": f"{hours:g}"})
    return rows
