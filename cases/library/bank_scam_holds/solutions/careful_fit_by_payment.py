"""Allow for late claims and the change that they show, but take a cancelled payment for a saved one."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(
    strategy.from_the_records(follow_customers=False, rehearsed={}, study_leftovers=False), "tabled"
)
