"""A year on the old line, as the bank's records show it on the day of the extract."""

from __future__ import annotations

import math
from collections import Counter
from datetime import date, timedelta
from statistics import NormalDist
from typing import Any

from desk import Handling, play
from kit import Dither, marked_ids, stream, weekdays
from line import as_found
from terms import HANG_UP_MINUTES, HISTORY_FROM, HISTORY_TO, OLD_ROTA, PURPOSES, SCAMS, Terms
from traffic import CALLS_A_DAY, Dealer, payment_ref

Row = dict[str, Any]
LAG_SPREAD = 0.55
EXAMPLE_CLAIM = "SC164207"
NORMAL = NormalDist()
# Most victims who are delayed or questioned cancel, whether or not they have stopped believing.
CANCELS = {"hold": 0.85, "analyst": 0.8}
HONEST_CANCELS = {"release": 0, "warn": 0.01, "hold": 0.05, "analyst": 0.02}
BACKGROUND_LEAVE, REDRESS_SHARE = 0.02, 0.2
UNHELD_CLAIMS = {
    "purchase": 420,
    "safe_account": 160,
    "investment": 260,
    "romance": 200,
    "redirection": 20,
}
OTHER_ROUTES = (
    ("card_account", "card"),
    ("card_account", "card"),
    ("savings_account", "branch"),
    ("savings_account", "transfer"),
    ("current_account", "transfer"),
)
FLAGS = ("phone_busy", "savings_moved", "limit_raised", "name_mismatch")
NOTES = (
    "very upset", "daughter rang for her", "police ref to follow", "wants a letter", "refunded same day",
    "hard of hearing", "has screenshots", "branch sent form", "asked about interest", "call back pm",
    "new card ordered", "does not want family told", "advert since removed", "nothing recovered",
    "victim support leaflet sent", "statement on file", "lives alone", "number now dead",
)  # fmt: skip
REMARKS = {
    "just_under": ("he had her knock a bit off the figure", "was told round sums get looked at"),
    "just_over": ("he was fussy about the exact figure", "told to add a bit on so it could be traced"),
    "same_payee": ("first one went fine so thought it was safe", "had rung us about them before"),
    "new_payee": ("was told the details had changed", "thought it was the same people as before"),
}  # fmt: skip
GRUMBLES = ("payment late, goodwill", "seller would not wait", "felt accused", "late fee refunded")
HOUSE_GRUMBLES = (
    "missed completion, hotel and storage",
    "notice to complete, interest",
    "removals rebooked, chain costs",
)


def cancel_chance(terms: Terms, scam: str, handling: Handling) -> float:
    cure = terms.cure(scam, handling.remedy, handling.wait, drilled=bool(handling.call.drilled))
    return cure if scam == "redirection" else max(cure, CANCELS.get(handling.remedy, 0))


class History:
    def __init__(self, terms: Terms) -> None:
        self.terms, self.rng = terms, stream(terms.seed, "outcomes")
        self.dither = Dither(self.rng)
        self.calls: list[Row] = []
        self.claims: list[Row] = []
        self.complaints: list[Row] = []
        self.customers: list[Row] = []
        self.owners: dict[str, Row] = {}
        self.remarks = {
            "odd_sum": list(REMARKS[terms.odd_sums]),
            "second_payment": list(REMARKS[terms.second_payment]),
        }
        # The call and the claim of each customer who cancelled, and then paid another way.
        self.relapses: list[tuple[Row, Row]] = []
        dealer = Dealer(terms, stream(terms.seed, "past"), 100_000)
        days = weekdays(HISTORY_FROM, HISTORY_TO + timedelta(1))
        calls = [c for day in days for c in dealer.day(day, CALLS_A_DAY + self.rng.randint(-6, 6))]
        for handling in play(calls, OLD_ROTA, as_found()):
            self.record(handling)
        self.add_unheld_claims()
        self.number()

    def record(self, handling: Handling) -> None:
        call, remedy = handling.call, handling.remedy
        purpose = call.record["purpose"]
        queued = handling.action == "analyst"
        row = {
            **call.record,
            "markers": " ".join(call.record["markers"]),
            "amount": int(call.record["amount"]),
            **{flag: "Y" if call.record[flag] else "N" for flag in FLAGS},
            "action": handling.action,
            "wait_minutes": min(handling.wait, HANG_UP_MINUTES) if queued else "",
            "analyst_minutes": call.case_minutes if remedy == "analyst" else "",
            "outcome": "timed_out" if handling.timed_out else "paid",
        }
        self.calls.append(row)
        customer = self.customer(row["account"])
        band = min(handling.wait // 10, 3) if remedy == "analyst" else 0
        group = (purpose, call.risk, remedy, band)
        if call.restricted:
            # Financial Crime settle these outside the line, and the extract must not single them out.
            row["outcome"] = "cancelled" if self.rng.random() < 0.15 else "paid"
            leaves = self.rng.random() < PURPOSES[purpose].leave
        elif self.dither.flip(group, call.risk):
            self.victim(handling, row, customer, band)
            leaves = False
        else:
            if self.rng.random() < HONEST_CANCELS[remedy]:
                row["outcome"] = "cancelled"
            leaves = remedy == "hold" and self.delayed(call.day, row)
        if leaves or self.rng.random() < BACKGROUND_LEAVE:
            closed = call.day + timedelta(self.rng.randint(3, 25))
            customer["closed_on"] = closed.isoformat() if closed <= HISTORY_TO else ""

    def customer(self, account: str) -> Row:
        if account in self.owners:
            return self.owners[account]
        serial = len(self.customers)
        customer = self.owners[account] = {
            "customer_no": f"K{serial * 6151 % 899_981 + 100_000}",
            "current_account": account,
            "savings_account": f"4{serial * 9973 % 9_999_991:07}",
            "card_account": f"7{serial * 48_611 % 9_999_991:07}",
            "joined": 1988 + serial * 17 % 37,
            "closed_on": "",
        }
        self.customers.append(customer)
        return customer

    def victim(self, handling: Handling, row: Row, customer: Row, band: int) -> None:
        scam, day = handling.call.scam, handling.call.day
        drilled = handling.call.drilled
        cure = self.terms.cure(scam, handling.remedy, handling.wait, drilled=bool(drilled))
        group = (scam, drilled, handling.remedy, band)
        if self.dither.flip(("cured", group), cure):
            row["outcome"] = "cancelled"
            return
        relapses = self.rng.random() < (cancel_chance(self.terms, scam, handling) - cure) / (
            1 - cure
        )
        account, route, ref = "current_account", "transfer", row["payment_ref"]
        if relapses:
            row["outcome"] = "cancelled"
            account, route = self.rng.choice(OTHER_ROUTES)
            ref, day = (
                payment_ref(300_000 + len(self.calls)),
                day + timedelta(self.rng.randint(1, 4)),
            )
        median, age = SCAMS[scam].report_days, (HISTORY_TO - day).days
        known = NORMAL.cdf(math.log(age / median) / LAG_SPREAD) if age > 0 else 0
        if not self.dither.flip(("reported", group), known):
            return
        lag = median * math.exp(LAG_SPREAD * NORMAL.inv_cdf(known * self.rng.uniform(0.001, 0.999)))
        claim = self.claim(scam, customer[account], route, ref, day, int(lag), row["amount"])
        if relapses:
            self.relapses.append((row, claim))
        if self.remarks.get(drilled) and self.rng.random() < 0.02:
            claim["note"] = self.remarks[drilled].pop()

    def claim(
        self, scam: str, account: str, route: str, ref: str, paid: date, lag: int, amount: float
    ) -> Row:
        growth = 1 + (SCAMS[scam].multiple - 1) * self.rng.uniform(0.4, 1.6)
        claim = {
            "claim_id": "",
            "reported_on": paid + timedelta(lag),
            "account": account,
            "scam_type": scam,
            "route": route,
            "first_payment_ref": ref,
            "first_payment_on": paid,
            "total_lost": int(round(amount * growth, -1)),
            "note": self.note(),
        }
        self.claims.append(claim)
        return claim

    def note(self) -> str:
        return ", ".join(self.rng.sample(NOTES, 2)) if self.rng.random() < 0.3 else ""

    def delayed(self, day: date, row: Row) -> bool:
        """Logs an honest customer's complaint, if any, and says whether they leave the bank."""
        purpose, house = PURPOSES[row["purpose"]], row["purpose"] == "house_purchase"
        share = 0.8 if house else REDRESS_SHARE
        if self.dither.flip(("complains", row["purpose"]), share):
            self.complaints.append(
                {
                    "received_on": min(HISTORY_TO, day + timedelta(self.rng.randint(1, 9))),
                    "payment_ref": row["payment_ref"],
                    "summary": self.rng.choice(HOUSE_GRUMBLES if house else GRUMBLES),
                    "redress": round(purpose.redress / share * self.rng.uniform(0.4, 1.6)),
                }
            )
        return self.dither.flip(("leaves", row["purpose"]), purpose.leave)

    def add_unheld_claims(self) -> None:
        """Scams that never reached the line. Some began long before the extract does."""
        serial = 400_000
        for scam, count in UNHELD_CLAIMS.items():
            for n in range(count):
                serial += 1
                z = NORMAL.inv_cdf((n + 0.5) / count)
                lag = int(SCAMS[scam].report_days * math.exp(LAG_SPREAD * z))
                paid = HISTORY_TO - timedelta(self.rng.randrange(362) + lag)
                account, route = self.rng.choice(OTHER_ROUTES)
                customer = self.customer(f"1{serial * 3571 % 1_000_003:07}")
                amount = self.rng.lognormvariate(7.3, 0.8)
                self.claim(scam, customer[account], route, payment_ref(serial), paid, lag, amount)

    def number(self) -> None:
        """Gives out the ids that the evidence gate reads, and adds the mess of real extracts."""
        self.claims.sort(key=lambda claim: claim["reported_on"])
        for n, claim in enumerate(self.claims):
            claim["claim_id"] = f"SC{1000 + n}"
        for rows, key, side in ((self.calls, "call_id", 0), (self.claims, "claim_id", 1)):
            evidence = {pair[side][key] for pair in self.relapses}
            ids = marked_ids(self.rng, [row[key] for row in rows], evidence)
            for row in rows:
                row[key] = ids[row[key]]
        self.number_the_example()
        relapsed = {call["account"] for call, _ in self.relapses}
        evidence = {c["customer_no"] for c in self.customers if c["current_account"] in relapsed}
        ids = marked_ids(self.rng, [c["customer_no"] for c in self.customers], evidence)
        for customer in self.customers:
            customer["customer_no"] = ids[customer["customer_no"]]
        self.customers.sort(key=lambda customer: customer["customer_no"])
        self.complaints.sort(key=lambda complaint: complaint["received_on"])
        for claim in self.claims:
            for column in ("reported_on", "first_payment_on"):
                claim[column] = f"{claim[column]:%d/%m/%Y}"
            if self.rng.random() < 0.06:
                claim["scam_type"] = claim["scam_type"].replace("_", " ").title()
        for row in self.rng.sample(self.calls, 300):
            row["said"] = ""
        for n in sorted(self.rng.sample(range(len(self.calls)), 110), reverse=True):
            self.calls.insert(n, self.calls[n])

    def number_the_example(self) -> None:
        """The walkthrough cites one claim, which must be a real relapse in every variant."""
        usual = next(n for n, c in enumerate(self.claims) if c["claim_id"][:6] == EXAMPLE_CLAIM[:6])
        by_card = {claim["claim_id"] for _, claim in self.relapses if claim["route"] == "card"}
        example = next(claim for claim in self.claims[usual:] if claim["claim_id"] in by_card)
        example["claim_id"] = EXAMPLE_CLAIM

    def log(self) -> str:
        days: dict[str, Counter[str]] = {}
        for row in self.calls[-1500:]:
            days.setdefault(row["at"][:10], Counter()).update((row["action"], row["outcome"]))
        names = ("release", "warn", "hold", "analyst", "timed_out")
        return "".join(
            f"{day} 18:05 INFO close of day {' '.join(f'{name}={seen[name]}' for name in names)}\n"
            for day, seen in list(days.items())[1:]
        )
