"""The trades, what really became of each, and the statements that the custodians sent."""

from __future__ import annotations

import random
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from kit import Deck, FromParameters, lognormal_deck, stream, weekdays, weighted_deck

CASE = Path(__file__).resolve().parent
Row = dict[str, Any]

CUSTODIANS = ("BALFRAY", "KESTLE", "MAUND", "ORRIN")
FUNDS = {f"Q{101 + n}": CUSTODIANS[n % 4] for n in range(20)}
EAST, WEST = ("AU", "ID", "JP", "KR", "MY", "NZ", "TH"), ("BR", "CA", "CL", "CO", "MX")
MARKETS = tuple(sorted((*EAST, *WEST, "CZ", "DK", "IL", "NO", "PL", "ZA")))
# The places in the queue at which a market's brokers are at their desks. The rest are there all morning.
HOURS = {**dict.fromkeys(EAST, (0, 4)), **dict.fromkeys(WEST, (8, 99))}
BROKERS = ("ALDW", "BRYC", "CORM", "DUNE", "ELVA", "FARR", "GOWR", "HASK", "INCH", "JURA", "KILB", "LOMO", "MERK", "NITH", "OCHL", "PENT", "RANN", "SKAW")  # fmt: skip
CLERKS = ("ab", "cj", "dm", "eo", "fk", "gw", "hs", "jr", "lt", "mn", "pv", "ry")
CHANNELS = ("voice", "chat", "platform")
BONDS_A_MARKET = 16
CALENDAR = [day.isoformat() for day in weekdays(date(2026, 3, 2), date(2027, 3, 1))]
GO_LIVE = "2026-11-02"

LINKS = {"stock": ("custodian", "security"), "broker": ("fund", "broker"), "cash": ("fund", "market")}  # fmt: skip
ROUTES = {"account": ("fund", "broker"), "agent": ("broker", "market"), "local": ("fund", "market")}  # fmt: skip

# Entries of each kind in five business days.
MIX = {
    "plain": 424,
    "slow": 8,
    "held": 104,
    "missing": 21,
    "different": 11,
    "stale": 13,
    "stale_but_sound": 1,
    "carried": 13,
    "carried_but_sound": 1,
    "unmarked": 2,
}
BREAKS = ("missing", "different", "stale", "carried", "unmarked")
DAYS_LATE = (1, 1, 2, 2, 3, 3, 4)
CANCELLED_AFTER = 5
SUSPECT_CHANNEL_CARDS = 2
# Days that are generated and thrown away, so that a period starts in its stride.
RUN_IN = 12


@dataclass(frozen=True)
class Terms(FromParameters):
    seed: int
    netter: str
    new_netter: str
    laggard: str
    charger: str
    nets_by: str
    will_net_by: str
    tolerance: int
    capacity: int
    suspect_channel: str
    link: str
    route: str
    stale_days: int
    screen: str

    def lag(self, custodian: str) -> int:
        return int(custodian == self.laggard)

    def net_column(self, custodian: str, day: str) -> str | None:
        if custodian == self.new_netter and day >= GO_LIVE:
            return self.will_net_by
        return self.nets_by if custodian == self.netter else None


@dataclass(frozen=True)
class Period:
    """Mornings, as places in the calendar. Those before `live` are a shadow run."""

    name: str
    first: int
    live: int
    end: int
    first_id: int


LIVE = CALENDAR.index(GO_LIVE)
HISTORY = Period("history", LIVE - 110, LIVE - 110, LIVE - 20, 410_000)
HELD_OUT = Period("held out", LIVE - 20, LIVE, LIVE + 35, 620_000)


@dataclass
class Trade:
    row: Row
    kind: str
    due: int
    # The day on which it settles, or is cancelled.
    closes: int
    # The morning whose noon valuation first takes it in.
    cut_off: int


@dataclass
class Traffic:
    period: Period
    trades: dict[str, Trade] = field(default_factory=dict)
    lines: dict[str, Row] = field(default_factory=dict)
    members: dict[str, list[str]] = field(default_factory=dict)
    arrivals: dict[tuple[str, int], list[Any]] = field(default_factory=lambda: defaultdict(list))

    def morning(self, number: int, findings: list[Row]) -> Row:
        feeds = {name: self.arrivals[name, number] for name in ("entries", "lines", "corrections")}
        shadow = number < self.period.live
        return {"date": CALENDAR[number], "shadow": shadow, "findings": findings, **feeds}


class Dealing:
    """Deals trades so that each has the sign of its own kind, and of no other."""

    def __init__(self, terms: Terms, period: Period) -> None:
        self.terms, self.rng = terms, stream(terms.seed, f"trades {period.name}")
        rng = self.rng
        self.sizes = {kind: lognormal_deck(rng, 180_000, 0.45) for kind in MIX}
        self.lateness = Deck(rng, DAYS_LATE)
        self.channels = {kind: Deck(rng, CHANNELS) for kind in MIX}
        extra = [terms.suspect_channel] * (SUSPECT_CHANNEL_CARDS - 1)
        self.channels["missing"] = Deck(rng, [*CHANNELS, *extra])
        self.link, self.route = LINKS[terms.link], ROUTES[terms.route]
        self.values = {"fund": list(FUNDS), "broker": BROKERS, "market": MARKETS, "clerk": CLERKS}
        start = period.first - RUN_IN
        self.used = {
            (one, other): start - rng.randint(1, terms.stale_days)
            for one in self.values[self.route[0]]
            for other in self.values[self.route[1]]
        }
        self.on_screen: dict[str, int] = {}
        self.unsettled: list[Trade] = []

    def begin(self, day: int) -> None:
        self.day = day
        self.unsettled = [trade for trade in self.unsettled if trade.closes > day]
        self.feeders = [trade.row for trade in self.unsettled]
        self.blocked = {(*key(row, self.link), opposite(row["side"])) for row in self.feeders}

    def deal(self, kind: str) -> Trade:
        size = round(self.sizes[kind].deal() / 5000) * 5000
        for _ in range(60):
            row = self.candidate(kind, size)
            if self.signs(row) == (kind == "held", "stale" in kind, "carried" in kind):
                break
        else:
            return self.deal("plain")
        self.used[key(row, self.route)] = self.day
        self.on_screen[row[self.terms.screen]] = row["nominal"]
        row["channel"] = self.channels[kind].deal()
        row["price"] = round(self.rng.uniform(88, 112), 3)
        sign = 1 if row["side"] == "SELL" else -1
        row["amount"] = round(sign * row["nominal"] * row["price"] / 100 * self.accrual(), 2)
        late = self.lateness.deal() if kind in ("slow", "held") else 0
        late = CANCELLED_AFTER if kind == "missing" else late
        cut_off = self.day + 1 + self.terms.lag(row["custodian"])
        trade = Trade(row, kind, self.day, self.day + late, cut_off)
        if late:
            self.unsettled.append(trade)
        return trade

    def accrual(self) -> float:
        return 1 + self.rng.random() / 50

    def candidate(self, kind: str, size: int) -> Row:
        rng = self.rng
        row: Row = {name: pick(rng, values) for name, values in self.values.items()}
        row.update(side=pick(rng, ("BUY", "SELL")), nominal=size)
        if kind == "held" and self.feeders:
            feeder = pick(rng, self.feeders)
            row.update({name: feeder[name] for name in self.link}, side=opposite(feeder["side"]))
            if "security" in row:
                sisters = [fund for fund in FUNDS if FUNDS[fund] == feeder["custodian"]]
                row.update(market=feeder["market"], fund=pick(rng, sisters))
        elif "stale" in kind:
            idle = [route for route in self.used if self.is_stale(route)]
            row.update(zip(self.route, pick(rng, idle) if idle else ()))
        elif "carried" in kind and self.on_screen:
            screens = sorted(self.on_screen.items(), key=lambda item: abs(item[1] - size))
            row[self.terms.screen], row["nominal"] = pick(rng, screens[:2])
        row.setdefault("security", f"{row['market']}{2031 + 7 * rng.randrange(BONDS_A_MARKET)}")
        row["custodian"] = FUNDS[row["fund"]]
        return row

    def is_stale(self, route: tuple[str, ...]) -> bool:
        return self.day - self.used[route] > self.terms.stale_days

    def signs(self, row: Row) -> tuple[bool, bool, bool]:
        return (
            (*key(row, self.link), row["side"]) in self.blocked,
            self.is_stale(key(row, self.route)),
            self.on_screen.get(row[self.terms.screen]) == row["nominal"],
        )


def pick(rng: random.Random, values: Any) -> Any:
    return values[int(rng.random() * len(values))]


def key(row: Row, columns: tuple[str, ...]) -> tuple[str, ...]:
    return row[columns[0]], row[columns[1]]


def opposite(side: str) -> str:
    return "BUY" if side == "SELL" else "SELL"


COLUMNS = ("fund", "custodian", "side", "security", "market", "broker", "channel", "clerk", "nominal", "price", "amount")  # fmt: skip


def generate(terms: Terms, period: Period) -> Traffic:
    traffic, dealing = Traffic(period), Dealing(terms, period)
    rng = stream(terms.seed, f"statements {period.name}")
    kinds = weighted_deck(dealing.rng, MIX)
    settling: dict[int, list[Trade]] = defaultdict(list)
    for day in range(period.first - RUN_IN, period.end - 1):
        dealing.begin(day)
        for _ in range(sum(MIX.values()) // 5):
            trade = dealing.deal(kinds.deal())
            if day < period.first - 1:
                continue
            name = f"T{period.first_id + len(traffic.trades)}"
            trade.row = {"entry": name, "due": CALENDAR[day], **{c: trade.row[c] for c in COLUMNS}}
            traffic.trades[name] = trade
            traffic.arrivals["entries", day + 1].append(trade.row)
            if trade.kind in BREAKS:
                wait = CANCELLED_AFTER if trade.kind == "missing" else rng.randint(5, 12)
                traffic.arrivals["corrections", trade.cut_off + wait].append(name)
            if trade.kind != "missing":
                settling[trade.closes].append(trade)
        post_statements(terms, traffic, day, settling.pop(day, []), rng)
    return traffic


def post_statements(
    terms: Terms, traffic: Traffic, day: int, settled: list[Trade], rng: random.Random
) -> None:
    groups: dict[tuple[str, str], list[Trade]] = defaultdict(list)
    for trade in settled:
        custodian = trade.row["custodian"]
        column = terms.net_column(custodian, CALENDAR[day]) or "entry"
        groups[custodian, trade.row[column]].append(trade)
    for (custodian, name), trades in sorted(groups.items(), key=lambda g: (g[0][0], rng.random())):
        amount, ref = sum(paid(trade, rng) for trade in trades), name
        if terms.net_column(custodian, CALENDAR[day]):
            amount, ref = float(round(amount)), "NET"
        elif custodian == terms.charger:
            amount, ref = amount - rng.uniform(0.2, 0.9) * terms.tolerance, f"QFS/{name}"
        elif custodian == terms.laggard:
            ref = f"00{name[1:]}"
        line = {
            "line": f"L{traffic.period.first_id + 300_000 + len(traffic.lines)}",
            "custodian": custodian,
            "statement_date": CALENDAR[day],
            "ref": ref,
            "items": len(trades),
            "amount": round(amount, 2),
        }
        traffic.lines[line["line"]] = line
        traffic.members[line["line"]] = [trade.row["entry"] for trade in trades]
        copies = 2 if rng.random() < 0.004 else 1
        traffic.arrivals["lines", day + 1 + terms.lag(custodian)] += [line] * copies


def paid(trade: Trade, rng: random.Random) -> float:
    error = rng.choice((-1, 1)) * rng.uniform(0.003, 0.015) if trade.kind == "different" else 0
    return trade.row["amount"] * (1 + error)
