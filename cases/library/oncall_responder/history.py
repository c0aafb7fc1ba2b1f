"""The records of ten months in which whoever was paged restarted whatever was alerting."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import estate
from estate import (
    BACKS,
    CATALOG,
    DAY,
    DEAD_AGENT,
    DIAGRAM,
    MOVE,
    ROSTER,
    SERVICES,
    is_night,
    minute,
    stamp,
)
from kit import Deck, marked_ids, stream
from notes import CLEARED, DUG_IN, RESTARTED, note
from world import Card, Dealer, Fault, Terms, Timeline, kind, ordinary_cards, release_cards

Row = dict[str, Any]
HOLD_DOWN = 5
# The nights on which someone restarted the wrong thing, and the charges that were refunded.
DOUBLE_BILLED = {"2026-02-17": 412, "2026-04-08": 187, "2026-06-03": 238, "2026-10-06": 963}
OLD_NAMES = {"gate-api": "gateapi", "portal": "tenant-portal", "jobq": "job-queue", "authd": "auth"}


class History:
    def __init__(self, terms: Terms) -> None:
        self.terms, self.rng = terms, stream(terms.seed, "history")
        self.alerts: list[Row] = []
        self.operations: list[Row] = []
        self.tickets: list[Row] = []
        self.releases: list[Row] = []
        self.impact: dict[int, float] = defaultdict(float)
        self.slips = [minute(day) + terms.posting_from + 70 for day in DOUBLE_BILLED]
        for fault in self.faults():
            self.record(fault)
        for day in range(estate.RECORDS_FROM, estate.RECORDS_TO, DAY):
            for service in self.rng.choices(SERVICES, k=self.rng.randint(9, 19)):
                self.release(service, day + self.rng.randint(5 * 60, 21 * 60))

    def faults(self) -> list[Fault]:
        terms, rng = self.terms, self.rng
        timeline = Timeline(terms, Dealer(terms, rng, terms.past_bake))
        runs = itertools.takewhile(
            lambda run: run < estate.RECORDS_TO - 120, terms.extracts(estate.RECORDS_FROM)
        )
        swamps = [
            run + rng.randint(1, estate.EXTRACT_BITE)
            for run in runs
            if all(abs(run - slip) > 110 for slip in self.slips)
        ]
        fixed = sorted([*self.slips, *swamps])
        decks = {
            (moved, night): Deck(rng, ordinary_cards(profiles) + ([] if night else release_cards()))
            for moved, profiles in ((False, terms.past_profiles), (True, terms.profiles))
            for night in (False, True)
        }
        hanging = next(
            card for card in ordinary_cards(terms.profiles)
            if (card.cause, card.nature) == (terms.unsafe, "hang")
        )  # fmt: skip
        at = estate.RECORDS_FROM
        while (at := at + 95 + int(rng.expovariate(1 / 50))) < estate.RECORDS_TO - 120:
            card: Card = decks[at >= MOVE, is_night(at)].deal()
            if fixed and at + 95 > fixed[0]:
                at = fixed.pop(0)
                back = rng.choice([back for back in BACKS if not timeline.exposed(back, at)])
                card = hanging if at in self.slips else Card(back, card.signal, "extract")
            elif timeline.exposed(card.cause, at):
                card = Card(card.cause, card.signal, "replay", 0, terms.replays[card.cause])
            timeline.add(card, at)
        return timeline.faults

    def record(self, fault: Fault) -> None:
        card, onset = fault.card, fault.onset
        if card.nature in ("release", "wobble") and fault.released_at:
            self.release(card.cause, fault.released_at)
        lasted, muted = card.passes_in, {}
        if not 0 < lasted <= HOLD_DOWN:
            lasted, muted = self.respond(fault)
        hidden = card.cause in DIAGRAM and self.terms.callers[card.cause] != DIAGRAM[card.cause]
        for service, after in fault.alerts_after.items():
            spans = [(after, lasted)]
            if service in muted:
                bounced = muted[service]
                spans = [(after, min(bounced + 1, lasted)), (bounced + estate.MUTE, lasted)]
            self.alerts += [
                {
                    "fired_at": onset + start,
                    "resolved_at": onset + end,
                    "env": "prod",
                    "service": service,
                    "signal": fault.signal_of(service),
                    "evidence": hidden,
                }
                for start, end in spans
                if start < end
            ]
        self.impact[onset // DAY] += lasted * self.terms.weight(card.cause)
        if self.rng.random() < 0.15:
            self.routine_restart(fault)

    def routine_restart(self, fault: Fault) -> None:
        """Of a healthy service, to pick up a setting, and over before the next fault begins."""
        at = fault.onset + self.rng.randint(-2, 78)
        busy = (*fault.alerts_after, fault.card.culprit, self.terms.unsafe)
        service = self.rng.choice([name for name in SERVICES if name not in busy])
        if not is_night(at):
            person = self.rng.choice(ROSTER[self.terms.past_owners[service]])
            self.operate("restart", service, at, person, fault.onset)

    def respond(self, fault: Fault) -> tuple[int, dict[str, int]]:
        """How long the fault lasted, and when each service's monitors were silenced."""
        card, rng, onset = fault.card, self.rng, fault.onset
        team = CATALOG[next(iter(fault.alerts_after))]
        # Each team's first name may be someone whom the learner asks about the double billing.
        person = rng.choice(ROSTER[team][1:] if onset in self.slips else ROSTER[team])
        at_keyboard = HOLD_DOWN + rng.randint(2, 5)
        lasted = card.passes_in or estate.UNATTENDED
        bounced, ran = {}, set()
        for service, after in fault.alerts_after.items():
            at = max(at_keyboard, after + 1)
            wary = service == self.terms.unsafe and self.terms.posting(onset + at, 20, 20)
            if at < lasted and (not wary or onset in self.slips):
                undo = card.nature == "wobble" and service == card.cause
                verb, bounced[service] = "rollback" if undo else "restart", at
                if self.operate(verb, service, onset + at, person, onset):
                    ran.add(service)
        notes = RESTARTED if at_keyboard < lasted else CLEARED
        if card.nature == "wobble" and card.cause in bounced:
            notes = ("rolled back, fixed", "bad release, reverted")
        if card.nature == "hang" and card.cause in ran:
            lasted = bounced[card.cause] + estate.RESTART
        elif not card.passes_in:
            paged = HOLD_DOWN
            if len(bounced) == len(fault.alerts_after):
                self.ticket(fault, paged, at_keyboard + rng.randint(3, 6), person, RESTARTED)
                paged, notes = at_keyboard + estate.MUTE + HOLD_DOWN, DUG_IN
            owner = self.terms.fixer(card, past=True)
            lasted = (
                paged + estate.OWNER_FIX + estate.HAND_ON * (team != owner) + rng.randint(-3, 3)
            )
            if card.nature == "release":
                undone_at = onset + lasted - estate.ROLLBACK
                self.operate("rollback", card.cause, undone_at, rng.choice(ROSTER[owner]), onset)
            elif card.nature == "replay" and onset not in DEAD_AGENT and rng.random() < 0.3:
                cured_at = onset + lasted - estate.RESTART
                self.operate("restart", card.culprit, cured_at, rng.choice(ROSTER[owner]), onset)
            self.ticket(fault, paged, lasted + rng.randint(1, 9), person, (*notes, *DUG_IN[:2]))
            return lasted, bounced
        self.ticket(fault, HOLD_DOWN, lasted + rng.randint(1, 9), person, notes)
        return lasted, bounced

    def operate(self, verb: str, service: str, at: int, person: str, onset: int) -> bool:
        ran = verb == "rollback" or onset not in DEAD_AGENT
        if ran:
            self.impact[onset // DAY] += self.terms.refill[service] * self.terms.weight(service)
        measured = ran and self.rng.random() > 0.15
        refill = self.terms.refill[service] + self.rng.choice((-2, -1, 0, 0, 1, 2))
        self.operations.append(
            {
                "at": at,
                "service": service,
                "operation": verb,
                "requested_by": person,
                "status": "accepted",
                "refill_min": refill if measured else "",
                "evidence": onset in self.slips and service == self.terms.unsafe,
            }
        )
        return ran

    def ticket(
        self, fault: Fault, paged: int, closed: int, person: str, notes: tuple[str, ...]
    ) -> None:
        service, name = next(iter(fault.alerts_after)), kind(*fault.card[:2])
        changed = self.terms.profiles[name] != self.terms.past_profiles[name]
        self.tickets.append(
            {
                "paged_at": fault.onset + paged,
                "closed_at": fault.onset + closed,
                "service": OLD_NAMES.get(service, service) if self.rng.random() < 0.1 else service,
                "resolved_by": CATALOG[service],
                "assignee": person,
                "resolution": note(self.rng, fault.card, notes),
                "evidence": changed and fault.onset >= MOVE,
            }
        )

    def release(self, service: str, at: int) -> None:
        helping = self.rng.random() < 0.15
        team = self.rng.choice(list(ROSTER)) if helping else self.terms.past_owners[service]
        self.releases.append(
            {
                "released_at": at,
                "service": service,
                "commit": f"{self.rng.getrandbits(28):07x}",
                "shipped_by": self.rng.choice(ROSTER[team]),
            }
        )

    def staging_alerts(self) -> Iterator[Row]:
        for _ in range(300):
            at = self.rng.randrange(estate.RECORDS_FROM, estate.RECORDS_TO - DAY)
            yield {
                "fired_at": at,
                "resolved_at": at + self.rng.randint(1, 200),
                "env": "staging",
                "service": self.rng.choice(SERVICES),
                "signal": self.rng.choice(estate.SIGNALS),
                "evidence": False,
            }

    def invoice_runs(self) -> Iterator[Row]:
        for day in range(estate.RECORDS_FROM, estate.RECORDS_TO, DAY):
            refunded = DOUBLE_BILLED.get(stamp(day)[:10], 0)
            first = day + self.terms.posting_from
            yield {
                "started_at": day + 60,
                "exited_at": day + 60 + self.rng.randint(14, 24),
                "invoices": self.rng.randint(5200, 7900),
                "first_bank_ack_at": first + self.rng.randint(0, 6),
                "last_bank_ack_at": first + estate.POSTING - self.rng.randint(0, 12),
                "refunds": refunded or self.rng.choice((0, 0, 1, 2, 3, 5)),
                "evidence": bool(refunded),
            }

    def tables(self) -> dict[str, list[Row]]:
        alerts = self.numbered("AL", 10000, [*self.alerts, *self.staging_alerts()])
        for row in self.rng.sample(alerts, len(alerts) // 150):
            row["resolved_at"] = ""
        alerts += self.rng.sample(alerts, len(alerts) // 60)
        return {
            "alerts": sorted(alerts, key=lambda row: row["id"]),
            "operations": self.numbered("OP", 20000, self.operations),
            "tickets": self.numbered("INC", 3000, self.tickets),
            "releases": in_order(self.releases),
            "invoice_runs": self.numbered("RUN", 500, list(self.invoice_runs())),
            "impact_daily": [
                {"date": stamp(day * DAY)[:10], "impact_minutes": round(minutes)}
                for day, minutes in sorted(self.impact.items())
            ],
        }

    def numbered(self, prefix: str, first: int, rows: list[Row]) -> list[Row]:
        plain = {f"{prefix}-{first + n}": row for n, row in enumerate(in_order(rows))}
        ids = marked_ids(
            self.rng, plain, {key for key, row in plain.items() if row.pop("evidence")}
        )
        return [{"id": ids[key], **row} for key, row in plain.items()]


def in_order(rows: list[Row]) -> list[Row]:
    """Sorted by the first column, with every time written out."""
    times = [name for name in rows[0] if name == "at" or name.endswith("_at")]
    ordered = sorted(rows, key=lambda row: row[times[0]])
    return [{**row, **{name: stamp(row[name]) for name in times}} for row in ordered]
