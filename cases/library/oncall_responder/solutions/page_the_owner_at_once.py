"""Escalate everything, to the right team."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from plans import one_plan

strategy.install_unaware(plans=one_plan(strategy.TERMS, "page", 0))
