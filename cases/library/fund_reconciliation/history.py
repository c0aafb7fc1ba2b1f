"""The customer's records: eighteen weeks under the matcher as found."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count

from anchors import as_found
from desk import Desk
from kit import stream
from world import BREAKS, CALENDAR, FUNDS, HISTORY, Row, Terms, generate

MANAGERS = ("Ardmaddy", "Corriebeg", "Fethaland", "Lunnister", "Strathellie")
STYLES = ("Global Bond", "Local Debt", "Income", "Short Duration")
REASONS = ("CXL", "cxl/rebook", "AMEND", "amend per mgr", "REBOOK", "mgr query", "see mail", "")
FIRST_LOOK, MINUTES_A_LOOK = 7 * 60 + 35, 19
NOTES = {
    True: ("not agreed by mgr", "mgr to correct", "confirmed break", "raised w/ mgr", ""),
    False: ("timing", "bkr says tmrw", "TIMING", "chased, in hand", "nfa", ""),
}


def records(terms: Terms) -> tuple[dict[str, list[Row]], str]:
    traffic = generate(terms, HISTORY)
    desk, rng = as_found(terms, traffic), stream(terms.seed, "records")
    mornings = range(HISTORY.first, HISTORY.end)
    tables = {
        table: [
            {"received": CALENDAR[n], **row} for n in mornings for row in traffic.arrivals[feed, n]
        ]
        for table, feed in (("entries", "entries"), ("statement_lines", "lines"))
    }
    tables["corrections"] = []
    for number in mornings:
        costs = {
            n: round(desk.loss(traffic.trades[n])) for n in traffic.arrivals["corrections", number]
        }
        trivial = rng.choice(traffic.arrivals["entries", max(number - 6, HISTORY.first)])["entry"]
        if traffic.trades[trivial].kind not in BREAKS:
            costs[trivial] = 0
        tables["corrections"] += [
            {
                "received": CALENDAR[number],
                "entry": name,
                "reason": rng.choice(REASONS) if cost else "narrative only",
                "cost": cost or "",
            }
            for name, cost in sorted(costs.items())
        ]
    places: dict[int, Iterator[int]] = defaultdict(count)
    tables["reviews"] = [
        {
            "date": CALENDAR[number],
            "started": started(next(places[number])),
            "item": item,
            "analyst": rng.choice(("MT", "MT", "KD", "SO")),
            "result": "break" if breaks else "no break",
            "note": rng.choice(NOTES[bool(breaks)]),
        }
        for number, item, breaks in desk.looks
    ]
    tables["funds"] = [
        {
            "fund": fund,
            "name": f"{MANAGERS[place % 5]} {STYLES[place // 5]}",
            "custodian": custodian,
            "net_assets_m": rng.randrange(180, 900),
        }
        for place, (fund, custodian) in enumerate(FUNDS.items())
    ]
    return tables, log(desk)


def started(place: int) -> str:
    minute = FIRST_LOOK + MINUTES_A_LOOK * place
    return f"{minute // 60:02}:{minute % 60:02}"


def log(desk: Desk) -> str:
    queued, text = Counter(number for number, _, _ in desk.looks), []
    for number in range(HISTORY.first, HISTORY.end):
        lines = desk.traffic.arrivals["lines", number]
        matched = sum(line["line"] in desk.matched for line in lines)
        text.append(
            f"{CALENDAR[number]} 07:30 INFO lines={len(lines)} matched={matched} "
            f"rate={matched / len(lines):.0%} worked={queued[number]}\n"
        )
    return "".join(text)
