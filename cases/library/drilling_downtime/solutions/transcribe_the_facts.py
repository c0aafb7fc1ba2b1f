"""Write down what staff said as rules, and check none of it against the records."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

# The only mud figure that anyone states is the contract's, and Dutch guesses at "a few days".
strategy.install(mud_column="sand_pct", mud_limit=2.0, refusal_days=3, comeback_hours=0)
strategy.edit("coder", " and not idle and ", " and ")
strategy.edit("coder", "word in PROVES_NOTHING", "word in ()")
strategy.edit("coder", "wording.cause(story),", "wording.cause(first.remarks),")
strategy.claim_only_the_certain()
