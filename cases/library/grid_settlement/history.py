"""The records that the old job, the technician and the operator left behind."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta

from anchors import as_found
from kit import stream
from market import Market
from world import HISTORY, Row, Terms, Traffic, generate

OLD_RATE = 1.25
NOTES = ("", "", "", "seals ok", "seals ok", "cabinet damp", "antenna retaped", "key at office")
ODD_NOTES = (
    "dog loose in the yard",
    "foreman wants a copy of the sheet",
    "pallets in front of the cabinet",
    "wasps",
    "new padlock on the gate",
    "ferry late, short visit",
    "hinge oiled",
    "lamp over the cabinet gone",
    "foreman has lost his portal password",
    "left my torch at MP4230",
    "label faded, wrote a new one",
    "gulls nesting on the roof",
    "road dug up, walked in",
    "owner asked about solar panels",
    "mouse droppings, no damage",
    "cable tray rusty",
    "hard hats now required",
    "came straight from MP4412",
    "glass wiped",
    "fire extinguisher out of date, told them",
)


def records(terms: Terms) -> tuple[dict[str, list[Row]], str]:
    """The tables of `data/` by name, and the job's log."""
    traffic = generate(terms, HISTORY)
    market = as_found(replace(terms, short_rate=OLD_RATE, long_rate=OLD_RATE), traffic)
    messages = [m for night in range(1, HISTORY.nights + 1) for m in traffic.inboxes[night]]
    tables = {
        "points": traffic.points,
        "swaps": traffic.swaps,
        "messages": [{**m, "kwh": " ".join(map(str, m["kwh"]))} for m in messages],
        "book": book(market, messages),
        "site_visits": site_visits(terms, traffic),
        "operator_invoices": [
            {"month": month, "line": line, "nok": round(amount)}
            for month, bill in sorted(market.charges().items())
            for line, amount in sorted(bill.items())
        ],
    }
    return tables, job_log(terms, market)


def book(market: Market, messages: list[Row]) -> list[Row]:
    """The old job's daily totals, in which its own guesses pass for readings."""
    latest = {(m["point"], m["day"]): sum(m["kwh"]) for m in messages}
    rows = []
    for point, day in sorted(market.traffic.truth, key=lambda key: key[::-1]):
        sent = market.figures.get((point, day))
        kwh = latest.get((point, day.isoformat()), sum(sent[-1][1]) if sent else "")
        rows.append({"day": day, "point": point, "kwh": kwh, "status": "OK" if sent else "REJ"})
    return rows


def site_visits(terms: Terms, traffic: Traffic) -> list[Row]:
    """Routine inspections. The dial counts everything, whether or not it was ever reported."""
    rng, rows = stream(terms.seed, "visits"), []
    for site in traffic.points:
        dial, due = rng.randrange(10**6, 6 * 10**6), 0
        for index in range(HISTORY.nights):
            day = HISTORY.day(index)
            if index == due:
                due += rng.randint(16, 28)
                note = rng.choice(ODD_NOTES if rng.random() < 0.15 else NOTES)
                rows.append({"date": day, "point": site["point"], "dial_kwh": dial, "note": note})
            dial += sum(traffic.truth[site["point"], day])
    neighbours = terms.neighbours()
    *ties, portal = rng.sample(rows, 3)
    for row in ties:
        row["note"] = f"stepped over the cable to {neighbours[row['point']]}"
    portal["note"] = "foreman has seen that portal total before"
    return sorted(rows, key=lambda row: row["date"])


def job_log(terms: Terms, market: Market) -> str:
    rng, lines = stream(terms.seed, "log"), []
    for number in range(1, HISTORY.nights + 1):
        night = HISTORY.day(number)
        late = night in market.late
        start, done = ("05:4", "06:2") if late else ("04:4", "05:2")
        count = len(market.traffic.inboxes[number])
        lines.append(f"{night} {start}0 INFO batch built from {count} messages")
        if rejected := sum(when == night for when, _ in market.rejected):
            day = night - timedelta(1)
            lines.append(f"{night} {start}5 WARN gateway E17 on {rejected} rows (run for {day})")
        lines.append(f"{night} {done}{rng.randrange(10)} INFO transfer done{' LATE' * late}")
        if rng.random() < 0.07:
            lines.append(f"{night} 06:45 INFO scheduler rerun, 0 rows")
    return "\n".join(lines) + "\n"
