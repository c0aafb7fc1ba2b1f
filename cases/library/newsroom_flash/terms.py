"""The truth of a variant: what each wire really does, and what a flash earns or costs."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from diary import WEEK, WORTH
from kit import Deck, FromParameters, stream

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
RESTATED_SHARE = 0.38
# How far a figure may lie from what its leader foretells, as a share of the consensus.
LEEWAY = 0.001
OWN = "own"


@dataclass(frozen=True)
class Terms(FromParameters):
    """`follows` gives, for each follower and each beat that it covers, its parent or `OWN`."""

    seed: int
    pairing: int
    fast: list[str]
    drafter_sign: str
    follows: dict[str, dict[str, str]]
    careful: str
    partner: str
    wrong_multiple: int
    checks_a_day: int
    rider_issuer: str
    rider_seconds: int

    @property
    def drafter(self) -> str:
        """The one fast wire whose errors have a sign."""
        return self.fast[1]

    @cached_property
    def leaders(self) -> dict[str, tuple[str, int]]:
        """Each dear series, with the cheap one whose surprise it repeats (1) or mirrors (-1)."""
        rng, everything = stream(self.pairing, "leaders"), [s for day in WEEK for s in day]
        pairs = {}
        for beat in BEATS:
            here = [series for series in everything if series.beat == beat]
            cheap = Deck(rng, [series.name for series in here if series.worth == min(WORTH)])
            ways = Deck(rng, (1, -1))
            for series in here:
                if series.worth > min(WORTH):
                    pairs[series.name] = cheap.deal(), ways.deal()
        return pairs

    def slow_wires(self, live: bool) -> dict[str, dict[str, str]]:
        return {**self.follows, self.careful: dict.fromkeys(BEATS, self.partner if live else OWN)}
