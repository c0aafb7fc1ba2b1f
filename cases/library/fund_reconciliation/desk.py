"""What the analysts and clerks make of each morning's answer, and what it all costs."""

from __future__ import annotations

import runpy
from collections import Counter
from typing import Any

from world import BREAKS, CASE, HOURS, Row, Terms, Trade, Traffic

LOSS_RATE = 0.005
# The share of a break's cost that is saved, by mornings since its cut-off. The last goes on.
SAVED = (1.0, 0.25, 0.1)
LOOK, TICK, UNPICK = 90, 4, 40
STANDING_TOLERANCE, LARGE_WRITE_OFF = 1.0, 500


class Desk:
    def __init__(self, terms: Terms, traffic: Traffic) -> None:
        self.terms, self.traffic = terms, traffic
        self.findings: list[Row] = []
        self.looks: list[tuple[int, str, list[str]]] = []
        self.found: dict[str, int] = {}
        self.matched: set[str] = set()
        self.ticked: set[str] = set()
        self.mismatches: list[list[str]] = []
        self.write_offs: list[tuple[str, str, float]] = []
        self.known: dict[str, Row] = {}
        self.corrected: set[str] = set()

    def open(self, number: int) -> Row:
        morning = self.traffic.morning(number, self.findings)
        self.known.update((row["entry"], row) for row in morning["entries"])
        self.known.update((row["line"], row) for row in morning["lines"])
        self.corrected.update(morning["corrections"])
        self.findings = []
        return morning

    def receive(self, number: int, answer: Row) -> None:
        if number < self.traffic.period.live:
            return
        for match in answer.get("matches", []):
            self.match(match)
        queue = [item for item in answer.get("queue", []) if self.knows(item)]
        for place, item in enumerate(list(dict.fromkeys(queue))[: self.terms.capacity]):
            self.look(number, place, item)

    def knows(self, item: object) -> bool:
        return isinstance(item, str) and item in self.known

    def match(self, ids: object) -> None:
        if not isinstance(ids, list) or not ids or not all(map(self.knows, ids)):
            return
        if not self.matched.isdisjoint(ids):
            return
        self.matched.update(ids)
        entries = sorted({item for item in ids if item in self.traffic.trades})
        lines = sorted(set(ids).difference(entries))
        amounts = [sum(self.known[item]["amount"] for item in side) for side in (entries, lines)]
        difference = round(abs(amounts[0] - amounts[1]), 2)
        if difference > STANDING_TOLERANCE:
            self.write_offs.append((ids[0], self.known[ids[0]]["custodian"], difference))
        if sorted(name for line in lines for name in self.traffic.members[line]) == entries:
            self.ticked.update(lines)
        else:
            self.mismatches.append(ids)

    def look(self, number: int, place: int, item: str) -> None:
        """A line that ties has nothing to show, so only a wrong amount is found from a line."""
        trades = self.traffic.trades
        if item in trades:
            first, last = HOURS.get(trades[item].row["market"], (place, place))
            breaks = [item] if trades[item].kind in BREAKS and first <= place <= last else []
        else:
            breaks = [n for n in self.traffic.members[item] if trades[n].kind == "different"]
        for name in breaks:
            if name not in self.corrected:
                self.found.setdefault(name, number)
        self.looks.append((number, item, breaks))
        self.findings.append({"item": item, "breaks": breaks})

    def loss(self, trade: Trade) -> float:
        found = self.found.get(trade.row["entry"])
        saved = 0 if found is None else SAVED[min(max(found - trade.cut_off, 0), len(SAVED) - 1)]
        return LOSS_RATE * abs(trade.row["amount"]) * (1 - saved)

    def breaks(self) -> list[Trade]:
        period = self.traffic.period
        return [
            trade
            for trade in self.traffic.trades.values()
            if trade.kind in BREAKS and period.live <= trade.cut_off < period.end
        ]

    def left_to_clerks(self) -> int:
        traffic = self.traffic
        mornings = range(traffic.period.live, traffic.period.end)
        lines = {row["line"] for number in mornings for row in traffic.arrivals["lines", number]}
        groups = [traffic.members[line] for line in lines - self.ticked]
        return sum(
            len(names)
            for names in groups
            if all(traffic.trades[name].kind != "different" for name in names)
        )

    def bill(self) -> Counter[str]:
        return Counter(
            {
                "breaks that reached a price": round(sum(map(self.loss, self.breaks()))),
                "analysts' time": LOOK * len(self.looks),
                "clerks' time": TICK * self.left_to_clerks() + UNPICK * len(self.mismatches),
            }
        )


def play(terms: Terms, traffic: Traffic, path: str, config: dict[str, Any]) -> Desk:
    """Run one of the case's own matchers in this process."""
    matcher, desk = runpy.run_path(str(CASE / path))["Matcher"](config), Desk(terms, traffic)
    for number in range(traffic.period.first, traffic.period.end):
        desk.receive(number, matcher.run(desk.open(number)))
    return desk
