"""Treat each kind of alert as it behaved in the colo."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from plans import plans_for

strategy.install(plans=plans_for(strategy.TERMS, strategy.TERMS.past_profiles))
