"""The truth of a variant: what each wire really does, and what a flash earns or costs."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from kit import FromParameters

CASE = Path(__file__).resolve().parent

HISTORY_FROM, HISTORY_WEEKS = date(2026, 3, 30), 23
SETTLE_ADDED = date(2026, 6, 15)
TAPE_FROM, TAPE_WEEKS = date(2026, 9, 7), 3
GO_LIVE, LIVE_WEEKS = date(2026, 10, 12), 8

WIRES = ("Brisling", "Dunlin", "Fenwold", "Kittiwake", "Marlpit", "Ossery")
BEATS = ("energy", "grains", "metals", "freight")

HALF_LIFE, BEHIND_RIVAL = 10.0, 0.5
CHECK_SECONDS, CHECK_COST = 8.0, 10.0
# What is left of a wrong figure's cost if the right one follows before the issuer posts.
CORRECTED_SHARE = 0.75

FLAW_SHARE, WRONG_IF_FLAWED, SLIP_SHARE = 0.33, 0.75, 0.04
OWN = "own"


@dataclass(frozen=True)
class Terms(FromParameters):
    """`follows` gives, for each follower and each beat that it covers, its parent or `OWN`."""

    seed: int
    scraper: str
    scraper_sign: str
    drafter: str
    drafter_sign: str
    racer: str
    racer_sign: str
    follows: dict[str, dict[str, str]]
    careful: str
    partner: str
    wrong_multiple: int
    checks_a_day: int
    rider_issuer: str
    rider_seconds: int

    @property
    def signs(self) -> dict[str, str]:
        """Each fast wire, with the sign under which it is mostly wrong."""
        return {
            self.scraper: self.scraper_sign,
            self.drafter: self.drafter_sign,
            self.racer: self.racer_sign,
        }

    def slow_wires(self, live: bool) -> dict[str, dict[str, str]]:
        return {**self.follows, self.careful: dict.fromkeys(BEATS, self.partner if live else OWN)}
