"""The sponsor's idea, aimed at the right service and kept away from the invoice run."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from plans import one_plan

strategy.install_unaware(plans=one_plan(strategy.TERMS, "restart", 0))
