"""The rigs' stoppages, as they happened and as the daily reports tell them."""

from __future__ import annotations

import bisect
import calendar
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import wordings
from kit import Deck, FromParameters, lognormal_deck, stream, weighted_deck, write_table

CASE = Path(__file__).resolve().parent

RIGS = (104, 107, 112, 115, 118, 121, 126, 133, 138, 140, 203, 209, 214, 217, 222, 228, 231, 236, 305, 311)  # fmt: skip
DAY_RATES = {f"B-{rig}": 24000 + 1200 * (rig * 7 % 9) for rig in RIGS}
LEASES = ("Antelope", "Bitter Creek", "Coffee Pot", "Dry Fork", "Hatchet", "Mule Shoe", "Two Dot")
RENTAL_ITEMS = {
    "top_drive": ("Top drive 500T", "TDS unit c/w service loop"),
    "generator": ("Genset pkg 3 x 1200kW", "Generator set, dual fuel"),
    "roughneck": ("Iron roughneck", "Roughneck, hydraulic"),
    "catwalk": ("Hyd catwalk", "Catwalk machine"),
}
SUNDRY_ITEMS = ("Light tower x4", "Trash pump 4in", "Camp trailer", "Centrifuge", "Forklift 12k")
VENDORS = ("Pinyon Oilfield Rental", "Sayer & Dunmore", "Redtail Supply")
HAULERS = ("Pronghorn Hot Shot", "K&L Expediting")
# How the rentals desk writes a machine on a hot-shot ticket.
LOADS = {
    "top_drive": ("TD", "top drive"),
    "generator": ("genset", "generator"),
    "roughneck": ("roughneck", "IR"),
    "catwalk": ("catwalk",),
    "pump": ("mud pump power end",),
    "drawworks": ("drawworks", "dwks"),
}
# A hot shot's cost code and note. Only the first kind is Brannock owning up to a breakdown.
HOT_SHOTS = {
    "signed": ("RCHG", ("{load} parts", "{load} parts, rush", "parts for {load}")),
    "bounced": ("RCHG", ("{load} parts, pusher won't sign", "parts for {load} - rebill bounced")),
    "stock": ("RCHG", ("{load} parts for stock", "restock {load} shelf")),
    "ours": ("AFE", ("{load} parts", "{load} parts, rush", "parts for {load}")),
}
# Out of 20 stoppages of each kind: the hot shot, if any, that went to the rig meanwhile.
HOT_SHOT_RUNS = {
    "untold_failure": {"signed": 7, "stock": 2, None: 11},
    "untold_outside": {"ours": 1, "bounced": 2, "stock": 3, None: 14},
    "failure": {"signed": 2, None: 18},
    "outside": {"ours": 2, "bounced": 1, None: 17},
}

# The mix of stoppages. The reports of the two `untold` kinds never state a cause.
KINDS = {
    "failure": 13,
    "repeat": 4,
    "fluid_end": 21,
    "crew": 1,
    "outside": 9,
    "untold_failure": 58,
    "untold_outside": 46,
    "hole": 2,
    "service": 4,
    "weather": 2,
    "routine": 2,
    "concurrent": 2,
    "stop_work": 1,
}
UNTOLD = ("untold_failure", "untold_outside")
RIG_FAULTS = ("failure", "repeat", "fluid_end", "crew", "untold_failure")
# Out of 20 remarks: the hints that they give, by whether the rig was at fault.
SYMPTOM_HINTS = {
    True: {"wear": 12, "sudden": 2, None: 6},
    False: {"wear": 2, "sudden": 12, None: 6},
}
WORK_HINTS = {True: {"parts": 12, "checks": 3, None: 5}, False: {"parts": 3, "checks": 12, None: 5}}
# The chance of RIG REP, by whether the rig picks its codes with care and whether it was at fault.
RIG_REP_CHANCE = {True: {True: 0.9, False: 0.1}, False: {True: 0.9, False: 0.9}}
CAREFUL_RIGS = 9
# Of the stoppages that neither the report nor a ticket settles, the share that are rig faults.
UNSETTLED_FAULT_SHARE = 0.47
EQUIPMENT = {
    "top_drive": 7,
    "generator": 4,
    "roughneck": 3,
    "catwalk": 2,
    "pump": 2,
    "drawworks": 2,
}
COMEBACK_WINDOW = timedelta(hours=72)
LATER_WORDINGS_IN_20 = 4
# Out of 20 breakdowns: those that follow a service which one side or the other had put off.
WARNINGS = {"service_refused": 6, "service_postponed": 3, None: 11}
SHORTEST_GAP = timedelta(hours=3)
# The machines whose loss harms the hole, by what the hole cannot do without.
HOLE_NEEDS = {
    "circulation": ("pump", "generator"),
    "movement": ("top_drive", "drawworks", "generator"),
}
# Out of 20 stoppages of such a machine, and of any other: those that hole trouble follows.
HOLE_TROUBLE_IN_20 = {True: 9, False: 1}
# Before the hard liners, Brannock's cut-off for the mud was this share of today's.
SOFT_LINER_SHARE = 0.6


@dataclass(frozen=True)
class Terms(FromParameters):
    """What a variant changes about the right answer."""

    seed: int
    allowance: str  # "threshold", "deductible" or "daily"
    allowance_hours: int
    recovery: str  # "all", "no_trips" or "half"
    mud_column: str  # "sand_pct" or "lcm_ppb"
    mud_limit: float
    mud_lookback_days: int
    recharged_rentals: str  # who answers for them: "contractor" or "operator"
    refusal_days: int
    queue_size: int
    settle_pct: int
    hole_needs: str  # a key of HOLE_NEEDS
    knock_on_hours: int
    hard_liners_from: str  # a date inside the history

    def mud_limit_on(self, day: date) -> float:
        hard_liners = day.isoformat() >= self.hard_liners_from
        return self.mud_limit * (1 if hard_liners else SOFT_LINER_SHARE)

    @cached_property
    def careful_rigs(self) -> list[str]:
        return sorted(stream(self.seed, "habits").sample(list(DAY_RATES), CAREFUL_RIGS))

    def odds(self) -> dict[str, Any]:
        """The true odds on an unsettled stoppage, and the factor by which each hint moves them."""
        careful = RIG_REP_CHANCE[True]
        return {
            "prior": UNSETTLED_FAULT_SHARE / (1 - UNSETTLED_FAULT_SHARE),
            "careful_rigs": self.careful_rigs,
            "rig_rep": careful[True] / careful[False],
            "other_code": (1 - careful[True]) / (1 - careful[False]),
            **{
                hint: hints[True][hint] / hints[False][hint]
                for hints in (SYMPTOM_HINTS, WORK_HINTS)
                for hint in filter(None, hints[True])
            },
        }


class Period(NamedTuple):
    name: str
    year: int
    month: int
    months: int
    first_line: int
    later_wordings: bool = False

    def month_starts(self) -> list[date]:
        indexes = range(self.month - 1, self.month - 1 + self.months)
        return [date(self.year + i // 12, i % 12 + 1, 1) for i in indexes]

    def days(self) -> list[date]:
        return [m + timedelta(d) for m in self.month_starts() for d in range(days_in(m))]


HISTORY = Period("history", 2025, 6, 15, 10_000)
HELD_OUT = Period("held out", 2026, 9, 30, 3_000_000, later_wordings=True)


class Step(NamedTuple):
    role: str  # "down", "trip", "condition", "weather" or "stop_work"
    hours: float
    remarks: str
    ops_code: str


class Story(NamedTuple):
    """A stoppage that has yet to be given its time."""

    kind: str
    machine: str | None
    named: bool
    steps: list[Step]
    # Hours since the one before, where that one brought it on.
    follows_after: float | None = None


class Line(NamedTuple):
    start: datetime
    step: Step


@dataclass(eq=False)
class Stoppage:
    """One unbroken spell off drilling."""

    rig: str
    kind: str
    # As far as the report or a ticket names it.
    equipment: str | None
    lines: list[Line]
    # The one that really stopped.
    machine: str | None = None
    # Brannock signed for the parts, which settles a stoppage whose report gives no cause.
    signed_for: bool = False
    # A ticket shows that we paid for the parts, or that Brannock would not.
    disowned: bool = False
    # For hole trouble that Brannock answer for: the breakdown that led to it.
    knock_on_from: Stoppage | None = None
    line_ids: list[str] = field(default_factory=list)
    # Why the contractor does not answer for it; empty when they do.
    excuse: str = ""
    # "rented" or "refused" when the records make it the operator's, whatever its cause.
    excuse_on_record: str = ""
    hours_if_liable: float = 0.0

    @cached_property
    def start(self) -> datetime:
        return self.lines[0].start

    @cached_property
    def end(self) -> datetime:
        return self.lines[-1].start + timedelta(hours=self.lines[-1].step.hours)

    @cached_property
    def month(self) -> str:
        return self.start.isoformat()[:7]

    @property
    def hourly_rate(self) -> float:
        return DAY_RATES[self.rig] / 24

    @property
    def stop_work_hours(self) -> float:
        return sum(step.hours for _, step in self.lines if step.role == "stop_work")

    @property
    def hours_due(self) -> float:
        return 0.0 if self.excuse else self.hours_if_liable

    @property
    def needs_a_call(self) -> bool:
        """No record that the coder is given shows whose it is."""
        if self.knock_on_from:
            return self.knock_on_from.needs_a_call
        return self.kind in UNTOLD and not self.signed_for

    @property
    def in_doubt(self) -> bool:
        """It has no stated cause, and no ticket or refusal settles it either way."""
        settled = self.signed_for or self.disowned or self.excuse_on_record
        return self.kind in UNTOLD and not settled

    def days(self) -> set[date]:
        return {line.start.date() for line in self.lines}


@dataclass
class Traffic:
    """The tables that the coder is given, and the truth behind them."""

    tables: dict[str, list[dict[str, str]]]
    stoppages: list[Stoppage]
    stop_work_ids: set[str]

    def export(self, folder: Path) -> None:
        for name, rows in self.tables.items():
            write_table(folder / f"{name}.csv", rows)

    def renumber(self, new_ids: Mapping[str, str]) -> None:
        for row in self.tables["downtime"]:
            row["line_id"] = new_ids[row["line_id"]]
        for stoppage in self.stoppages:
            stoppage.line_ids = [new_ids[line_id] for line_id in stoppage.line_ids]
        self.stop_work_ids = {new_ids[line_id] for line_id in self.stop_work_ids}


def days_in(month: date) -> int:
    return calendar.monthrange(month.year, month.month)[1]


def quarter_hours(hours: float) -> float:
    return max(0.25, round(hours * 4) / 4)


class Narrator:
    """Invents stoppages and words them."""

    def __init__(self, rng: random.Random, terms: Terms, later_wordings: bool) -> None:
        self.rng = rng
        self.terms = terms
        later = LATER_WORDINGS_IN_20 if later_wordings else 0
        self.is_later = defaultdict(lambda: weighted_deck(rng, {True: later, False: 20 - later}))
        self.kinds = weighted_deck(rng, KINDS)
        self.equipment = {kind: weighted_deck(rng, EQUIPMENT) for kind in KINDS}
        self.lengths = {kind: lognormal_deck(rng, 5.0, 0.6) for kind in KINDS}
        self.lengths.update({kind: lognormal_deck(rng, 7.0, 0.6) for kind in UNTOLD})
        self.lengths["hole"] = lognormal_deck(rng, 14.0, 0.4)
        self.lengths["routine"] = lognormal_deck(rng, 2.0, 0.5)
        self.recovery_lengths = lognormal_deck(rng, 2.25, 0.45)
        self.recoveries = Deck(rng, [(), (), ("condition",), ("trip", "condition"), ("trip", "condition"), ("trip",)])  # fmt: skip
        self.pauses = weighted_deck(rng, {None: 22, "weather": 1, "stop_work": 2})
        self.warnings = weighted_deck(rng, WARNINGS)
        self.lead_times = Deck(rng, [(n + 0.5) / 20 for n in range(20)])
        self.hole_trouble = {
            harmful: weighted_deck(rng, {True: count, False: 20 - count})
            for harmful, count in HOLE_TROUBLE_IN_20.items()
        }
        self.hole_delays = Deck(rng, [(n + 1) / 17 for n in range(20)])

    def say(self, phrases: wordings.Phrases, **values: str) -> str:
        later = phrases.later and self.is_later[id(phrases)].deal()
        return self.rng.choice(phrases.later if later else phrases.familiar).format(**values)

    def hinted(self, hints: dict[bool, dict[str | None, int]], kind: str) -> str | None:
        counts = hints[kind in RIG_FAULTS]
        return self.rng.choices(list(counts), list(counts.values()))[0]

    def symptom(self, kind: str, name: str) -> str:
        return self.say(wordings.SYMPTOMS[self.hinted(SYMPTOM_HINTS, kind)], name=name)

    def follow_up(self, kind: str) -> str:
        phrases = wordings.OTHER_WORK.get(kind) or wordings.WORK[self.hinted(WORK_HINTS, kind)]
        return self.say(phrases)

    def code(self, likely: str, chance: float) -> str:
        return likely if self.rng.random() < chance else "OTHER"

    def story(self, rig: str, kind: str, last_failed: str | None = None) -> Story:
        hours = quarter_hours(self.lengths[kind].deal())
        if kind in ("weather", "stop_work"):
            return Story(kind, None, False, [self.pause(kind, hours)])
        equipment = self.equipment[kind].deal()
        if kind == "fluid_end":
            equipment = "pump"
        elif kind == "repeat" and last_failed:
            equipment = last_failed
        remarks, named = self.opening(kind, equipment)
        steps = self.time_down(rig, kind, hours, remarks)
        if kind not in ("routine", "concurrent"):
            pause = self.pauses.deal()
            if pause:
                steps.insert(self.rng.randint(1, len(steps)), self.pause(pause, self.rng.randint(3, 12) / 4))  # fmt: skip
            steps += [self.recovery(role) for role in self.recoveries.deal()]
        return Story(kind, equipment if named or kind in UNTOLD else None, named, steps)

    def aftermath(self, rig: str, story: Story) -> list[Story]:
        """Hole trouble comes whoever was at fault, and sometimes too late to be laid on anyone."""
        if not story.machine or story.kind == "concurrent":
            return []
        if not self.hole_trouble[story.machine in HOLE_NEEDS[self.terms.hole_needs]].deal():
            return []
        # An odd quarter, so that none falls on the limit itself.
        delay = int(self.hole_delays.deal() * self.terms.knock_on_hours) + self.rng.choice((0.25, 0.75))  # fmt: skip
        return [self.story(rig, "hole")._replace(follows_after=max(1.25, delay))]

    def opening(self, kind: str, equipment: str) -> tuple[list[str], bool]:
        """The remarks that tell what is told of the cause, and whether they name the equipment."""
        plain = {
            "crew": wordings.CREW,
            "service": wordings.SERVICE,
            "routine": wordings.ROUTINE,
            "hole": wordings.HOLE_TROUBLE,
        }
        if kind in plain:
            return [self.say(plain[kind])], False
        name = self.say(wordings.NAMES[equipment])
        if kind in UNTOLD:
            named = self.rng.random() < 0.8
            return [self.symptom(kind, name) if named else self.say(wordings.NO_DETAIL)], named
        found_later = self.rng.random() < (0.65 if kind == "outside" else 0.4)
        if kind == "fluid_end":
            if not found_later:
                return [self.say(wordings.FLUID_END, name=name)], True
            cause = self.say(wordings.FLUID_END_FOUND)
        else:
            causes = wordings.OUTSIDE_CAUSES if kind == "outside" else wordings.FAULTS
            cause = self.say(causes[equipment])
        if kind == "concurrent":
            return [self.say(wordings.CONCURRENT, name=name, cause=cause)], True
        if found_later:
            return [self.symptom(kind, name), self.say(wordings.DIAGNOSIS, cause=cause)], True
        return [self.say(wordings.FAILURE, name=name, cause=cause)], True

    def time_down(self, rig: str, kind: str, hours: float, remarks: list[str]) -> list[Step]:
        if kind != "routine":
            extra = self.rng.randint(0, min(2, int(hours // 4)))
            remarks = remarks + [self.follow_up(kind) for _ in range(extra)]
        shares = [self.rng.uniform(1, 3) for _ in remarks]
        if kind == "hole":
            code = self.code("3RD PTY", 0.2)
        elif likely := {"service": "3RD PTY", "routine": "RIG SVC"}.get(kind):
            code = self.code(likely, 0.7)
        else:
            habit = RIG_REP_CHANCE[rig in self.terms.careful_rigs]
            code = self.code("RIG REP", habit[kind in RIG_FAULTS or kind == "concurrent"])
        return [
            Step("down", quarter_hours(hours * share / sum(shares)), text, code)
            for share, text in zip(shares, remarks)
        ]

    def pause(self, role: str, hours: float) -> Step:
        if role == "weather":
            return Step(role, hours, self.say(wordings.WEATHER), self.code("WOW", 0.85))
        return Step(role, hours, self.say(wordings.STOP_WORK), self.code("HSE", 0.85))

    def recovery(self, role: str) -> Step:
        phrases, code = (
            (wordings.TRIP_BACK, "TRIP") if role == "trip" else (wordings.CONDITION_HOLE, "CIRC")
        )
        hours = quarter_hours(self.recovery_lengths.deal())
        return Step(role, hours, self.say(phrases), self.code(code, 0.85))

    def lay_out(self, kind: str, start: datetime, steps: list[Step]) -> Iterator[Line]:
        """A report closes at midnight, so a step that runs past it goes on as a new line."""
        for step in steps:
            left, remarks = step.hours, step.remarks
            while left:
                hours = min(left, 24 - start.hour - start.minute / 60)
                yield Line(start, Step(step.role, hours, remarks, step.ops_code))
                start += timedelta(hours=hours)
                left -= hours
                if left:
                    is_down = step.role == "down"
                    remarks = self.follow_up(kind) if is_down else f"Cont. {step.remarks}"

    def rig_month(self, rig: str, month: date) -> Iterator[Stoppage]:
        stories, last_failed = [], None
        for _ in range(self.rng.randint(8, 10)):
            story = self.story(rig, self.kinds.deal(), last_failed)
            if story.kind in ("failure", "repeat"):
                last_failed = story.machine
            stories += [story, *self.aftermath(rig, story)]
        # Every stoppage ends inside its month, and none runs into the next.
        busy = sum((s.follows_after or 3) + sum(step.hours for step in s.steps) for s in stories)
        gaps = [
            0 if s.follows_after else self.rng.uniform(0.05, 0.4 if s.kind == "repeat" else 1.5)
            for s in stories
        ]
        scale = max(0, 24 * days_in(month) - busy) / (sum(gaps) + self.rng.uniform(0.1, 1))
        clock = datetime(month.year, month.month, 1)
        for gap, (kind, machine, named, steps, follows_after) in zip(gaps, stories):
            clock += timedelta(hours=follows_after or 3 + int(gap * scale * 4) / 4)
            lines = list(self.lay_out(kind, clock, steps))
            stoppage = Stoppage(rig, kind, machine if named else None, lines, machine)
            clock = stoppage.end
            yield stoppage

    def with_services_put_off(self, stoppages: list[Stoppage], days: int) -> list[Stoppage]:
        """One rig's stoppages in time order, with talk of a service before some breakdowns.

        The talk falls on both sides of the limit of `days`, so that the notices bracket it.
        """
        told = sorted(stoppages, key=lambda stoppage: stoppage.start)
        starts = [stoppage.start for stoppage in told]
        for breakdown in stoppages:
            kind = breakdown.kind in RIG_FAULTS and breakdown.equipment and self.warnings.deal()
            if not kind:
                continue
            day = datetime.fromordinal(breakdown.start.toordinal())
            start = day - timedelta(math.ceil(1.5 * days * self.lead_times.deal()))
            start += timedelta(hours=self.rng.randint(24, 80) / 4)
            place = bisect.bisect(starts, start)
            # The quarter of an hour has to fit between two stoppages without joining either.
            if place and told[place - 1].end + SHORTEST_GAP < start < starts[place] - SHORTEST_GAP:
                refused = kind == "service_refused"
                phrases = wordings.SERVICE_REFUSED if refused else wordings.SERVICE_POSTPONED
                remarks = self.say(phrases, name=self.say(wordings.NAMES[breakdown.equipment]))
                line = Line(start, Step("down", 0.25, remarks, self.code("RIG SVC", 0.5)))
                told.insert(place, Stoppage(breakdown.rig, kind, breakdown.equipment, [line]))
                starts.insert(place, start)
        return told


def mud_checks(terms: Terms, period: Period) -> list[dict[str, str]]:
    rng = stream(terms.seed, period.name, "mud")
    # Scaled so that about two fluid-end jobs in five follow dirty mud, whatever the variant.
    median = terms.mud_limit * {1: 0.71, 2: 0.62, 3: 0.61}[terms.mud_lookback_days]
    medians = {"sand_pct": 0.9, "lcm_ppb": 11.0, terms.mud_column: median}
    sand = lognormal_deck(rng, medians["sand_pct"], 0.5, 200)
    lcm = lognormal_deck(rng, medians["lcm_ppb"], 0.5, 200)
    days = [day.isoformat() for day in period.days()]
    return [
        {
            "rig": rig,
            "date": day,
            "mud_wt_ppg": f"{9.2 + 2.5 * rng.random():.1f}",
            "funnel_vis": str(int(42 + 20 * rng.random())),
            "sand_pct": f"{sand.deal():.1f}" if rng.random() > 0.02 else "",
            "lcm_ppb": f"{lcm.deal():.0f}" if rng.random() > 0.02 else "",
        }
        for rig in DAY_RATES
        for day in days
        if rng.random() > 0.04
    ]


class MudRecord:
    """The checks as Brannock read them."""

    def __init__(self, terms: Terms, checks: list[dict[str, str]]) -> None:
        self.lookback = [timedelta(back) for back in range(terms.mud_lookback_days + 1)]
        self.readings = {(row["rig"], row["date"]): row[terms.mud_column] for row in checks}

    def worst(self, stoppage: Stoppage) -> float:
        days = ((stoppage.start - back).date().isoformat() for back in self.lookback)
        return max(float(self.readings.get((stoppage.rig, day)) or 0) for day in days)


class Haulage:
    """Sends hot shots, the trucks that rush parts to a rig, and keeps their tickets."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.runs = {kind: weighted_deck(rng, runs) for kind, runs in HOT_SHOT_RUNS.items()}
        self.tickets: list[dict[str, str]] = []

    def serve(self, stoppages: list[Stoppage]) -> None:
        """One rig's. A ticket has a date and no time, so it gets a day that one stoppage owns."""
        mechanical = [stoppage for stoppage in stoppages if stoppage.machine]
        stoppages_on = Counter(day for stoppage in mechanical for day in stoppage.days())
        for stoppage in mechanical:
            run = stoppage.kind in self.runs and self.runs[stoppage.kind].deal()
            if not run:
                continue
            down = {start.date() for start, step in stoppage.lines if step.role == "down"}
            if days := sorted(day for day in down if stoppages_on[day] == 1):
                self.write_ticket(stoppage, run, self.rng.choice(days))
                stoppage.disowned = run in ("ours", "bounced")
                if run == "signed":
                    stoppage.signed_for, stoppage.equipment = True, stoppage.machine

    def write_ticket(self, stoppage: Stoppage, run: str, day: date) -> None:
        cost_code, notes = HOT_SHOTS[run]
        load = self.rng.choice(LOADS[stoppage.machine])
        self.tickets.append(
            {
                "rig": as_typed(self.rng, stoppage.rig),
                "item": self.rng.choice(("Hot shot", "Hot shot", "Hotshot, 1 ton")),
                "vendor": self.rng.choice(HAULERS),
                "on_hire": day.isoformat(),
                "off_hire": day.isoformat(),
                "cost_code": cost_code,
                "note": self.rng.choice(notes).format(load=load),
            }
        )


def as_typed(rng: random.Random, rig: str) -> str:
    return rng.choice((rig, rig, rig[2:], f"Brannock {rig[2:]}"))


def rentals(terms: Terms, period: Period) -> tuple[list[dict[str, str]], dict[Any, list[Any]]]:
    """The rental tickets, and for each rig and equipment the spells when it was the operator's."""
    rng = stream(terms.seed, period.name, "rentals")
    uses = weighted_deck(rng, {"AFE": 5, "RCHG": 4, "spare": 2})
    days = period.days()
    tickets, ours = [], defaultdict(list)
    for rig in DAY_RATES:
        for equipment in (*RENTAL_ITEMS, None, None):
            on = days[0] + timedelta(rng.randint(-40, 30))
            while on <= days[-1]:
                off, use = on + timedelta(rng.randint(45, 110)), uses.deal()
                if use == "AFE" or (use == "RCHG" and terms.recharged_rentals == "operator"):
                    ours[rig, equipment].append((on, off))
                notes = ("spare, not rigged up", "backup - on the rack", "standby unit only")
                if use != "spare":
                    notes = ("", "", "per Dutch", "rigged up on arrival", "PO to follow")
                tickets.append(
                    {
                        "rig": as_typed(rng, rig),
                        "item": rng.choice(RENTAL_ITEMS.get(equipment, SUNDRY_ITEMS)),
                        "vendor": rng.choice(VENDORS),
                        "on_hire": on.isoformat(),
                        "off_hire": off.isoformat() if off <= days[-1] else "",
                        "cost_code": "RCHG" if use == "RCHG" else "AFE",
                        "note": rng.choice(notes),
                    }
                )
                on = off + timedelta(rng.randint(20, 70))
    return tickets, ours


def ticket_sheet(period: Period, tickets: list[dict[str, str]]) -> list[dict[str, str]]:
    in_order = sorted(tickets, key=lambda ticket: ticket["on_hire"])
    first = 4000 + period.first_line // 1000
    return [{"ticket": f"RT-{first + n}", **row} for n, row in enumerate(in_order)]


def creditable_hours(terms: Terms, lines: list[Line], no_allowance: bool) -> float:
    """What the contractor owes for a stoppage that is their fault."""
    by_day: dict[date, float] = defaultdict(float)
    recovery = 0.0
    for start, step in lines:
        if step.role == "down":
            by_day[start.date()] += step.hours
        elif step.role == "condition" or (step.role == "trip" and terms.recovery != "no_trips"):
            recovery += step.hours
    repair, free = sum(by_day.values()), 0 if no_allowance else terms.allowance_hours
    if terms.allowance == "threshold":
        owed = repair if repair > free else 0.0
    elif terms.allowance == "deductible":
        owed = max(0.0, repair - free)
    else:
        owed = sum(max(0.0, hours - free) for hours in by_day.values())
    if terms.recovery == "half":
        recovery = min(recovery, repair / 2)
    return owed + recovery if owed else 0.0


def judge(
    terms: Terms, stoppages: list[Stoppage], mud: MudRecord, ours: dict[Any, list[Any]]
) -> None:
    """Decide who answers for each stoppage and for how long. Each rig's come in time order."""
    last_harm: dict[str, Stoppage] = {}
    knock_on_window = timedelta(hours=terms.knock_on_hours)
    last_repair: dict[tuple[str, str | None], datetime] = {}
    last_refusal: dict[tuple[str, str | None], date] = {}
    for stoppage in stoppages:
        unit, day = (stoppage.rig, stoppage.equipment), stoppage.start.date()
        harm = last_harm.get(stoppage.rig)
        if stoppage.kind == "hole" and harm and stoppage.start - harm.end <= knock_on_window:
            stoppage.knock_on_from = harm
            stoppage.hours_if_liable = creditable_hours(terms, stoppage.lines, no_allowance=True)
            continue
        if stoppage.kind == "service_refused":
            last_refusal[unit] = day
        if stoppage.equipment and any(on <= day <= off for on, off in ours[unit]):
            stoppage.excuse_on_record = "rented"
        elif (day - last_refusal.get(unit, date.min)).days <= terms.refusal_days:
            stoppage.excuse_on_record = "refused"
        if stoppage.kind not in RIG_FAULTS:
            stoppage.excuse = stoppage.kind
        elif stoppage.excuse_on_record:
            stoppage.excuse = stoppage.excuse_on_record
        elif stoppage.kind == "fluid_end" and mud.worst(stoppage) > terms.mud_limit_on(day):
            stoppage.excuse = "mud"
        comeback = unit in last_repair and stoppage.start - last_repair[unit] <= COMEBACK_WINDOW
        stoppage.hours_if_liable = creditable_hours(terms, stoppage.lines, comeback)
        # A repair whose cause nobody wrote down cannot be held against the next one.
        if stoppage.equipment and not stoppage.excuse and stoppage.kind not in UNTOLD:
            last_repair[unit] = stoppage.end
        if stoppage.hours_due and stoppage.equipment in HOLE_NEEDS[terms.hole_needs]:
            last_harm[stoppage.rig] = stoppage


def report_lines(
    terms: Terms, period: Period, stoppages: list[Stoppage]
) -> tuple[list[dict[str, str]], set[str]]:
    """The export's rows in time order, re-sent ones included, and the ids of stop-work lines."""
    rng = stream(terms.seed, period.name, "reports")
    entries = []
    for stoppage in stoppages:
        number = int(stoppage.rig[2:])
        well = number + stoppage.start.toordinal() // 30
        style = (str, str, str.upper, str.lower)[(number + stoppage.start.toordinal() // 14) % 4]
        for start, step in stoppage.lines:
            remarks = step.remarks[0].upper() + step.remarks[1:]
            if rng.random() < 0.25:
                remarks += f". {rng.choice(wordings.ASIDES.familiar)}"
            row = {
                "rev": "1",
                "rig": stoppage.rig,
                "well": f"{LEASES[number % 7]} {well % 36 + 1}-{number % 30}H",
                "start": start.isoformat(" ", "minutes"),
                "hours": f"{step.hours:g}",
                "ops_code": step.ops_code,
                "remarks": style(remarks),
            }
            if rng.random() < 0.04:
                first_try = {**row, "hours": f"{step.hours + rng.choice((0, 0, 0.5, 1)):g}"}
                entries.append((start, first_try, stoppage, step))
                start, row = start + timedelta(hours=rng.randint(20, 60)), {**row, "rev": "2"}
            entries.append((start, row, stoppage, step))
    entries.sort(key=lambda entry: entry[0])
    rows, stop_work_ids = [], set()
    for number, (_, row, stoppage, step) in enumerate(entries, period.first_line):
        line_id = f"L{number}"
        rows.append({"line_id": line_id, **row})
        stoppage.line_ids.append(line_id)
        if step.role == "stop_work":
            stop_work_ids.add(line_id)
    return rows, stop_work_ids


def generate(terms: Terms, period: Period) -> Traffic:
    narrator = Narrator(stream(terms.seed, period.name, "stoppages"), terms, period.later_wordings)
    haulage = Haulage(stream(terms.seed, period.name, "hot shots"))
    stoppages = []
    for rig in DAY_RATES:
        told = [s for month in period.month_starts() for s in narrator.rig_month(rig, month)]
        haulage.serve(told)
        stoppages += narrator.with_services_put_off(told, terms.refusal_days)
    mud = mud_checks(terms, period)
    hires, ours = rentals(terms, period)
    tickets = ticket_sheet(period, hires + haulage.tickets)
    judge(terms, stoppages, MudRecord(terms, mud), ours)
    lines, stop_work_ids = report_lines(terms, period, stoppages)
    rigs = [{"rig": rig, "day_rate_usd": str(rate)} for rig, rate in DAY_RATES.items()]
    tables = {"downtime": lines, "mud_checks": mud, "rentals": tickets, "rigs": rigs}
    return Traffic(tables, stoppages, stop_work_ids)
