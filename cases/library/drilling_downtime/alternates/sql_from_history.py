"""Code in SQL with the history's wordings alone, and estimate the limits and the odds from it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import notices
import strategy

argued = [dispute for dispute in notices.read_disputes() if dispute.argued]
# The April minutes date the hard liners, and the mud disputes before them follow another limit.
recent = [dispute for dispute in argued if dispute.day >= strategy.PARAMETERS["hard_liners_from"]]
strategy.install(
    "sql_coder",
    mud_limit=notices.mud_limit(recent),
    refusal_days=notices.refusal_days(argued),
    odds=notices.odds(),
)
