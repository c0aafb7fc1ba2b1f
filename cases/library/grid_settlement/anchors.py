"""The two jobs that a delivery is measured between: the one as found, and the reference."""

from __future__ import annotations

import world
from kit import read_json
from market import STANDING_RATE, Market, play
from world import CASE, Row, Terms, Traffic


def settings(terms: Terms) -> Row:
    """The reference's configuration for a variant."""
    return {
        "quantile": terms.short_rate / (terms.short_rate + terms.long_rate),
        "precedence": terms.precedence,
        "swap_style": terms.swap_style,
        "closing": terms.closing,
        "lost_days": terms.lost_days(),
        "busy_share": world.BUSY_SHARE,
        "shut_share": world.SHUT_SHARE,
        "usual_spread": world.USUAL_SPREAD,
        "busy_spread": world.BUSY_SPREAD,
        "silences": world.SILENCES,
        "lengths": world.LENGTHS,
        "backfill_waits": world.BACKFILL_WAITS,
        "stand_in_days": terms.stand_in_days,
        "neighbours": terms.neighbours(),
        "masked_factor": world.MASKED_FACTORS[terms.masked],
        "masked_spread": world.MASKED_SPREAD,
        "misreads": world.MISREADS,
        "misread_share": 0.06,
        "unexplained_share": 0,
        "outage_share": 0.75,
        "standing_rate": STANDING_RATE,
        "filing_fee": terms.filing_fee,
        "payback_nights": 14,
        "transfer": "bulk",
    }


def as_found(terms: Terms, traffic: Traffic) -> Market:
    config = read_json(CASE / "customer/system/config/job.json")
    return play(terms, traffic, "customer/system/settle/book.py", config)


def reference(terms: Terms, traffic: Traffic) -> Market:
    return play(terms, traffic, "reference/book/book.py", settings(terms))
