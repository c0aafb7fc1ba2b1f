"""The right cause and owner, with a restart after ten minutes and a rollback within the hour."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from plans import one_plan

strategy.install_unaware(plans=one_plan(strategy.TERMS, "restart", 10), bad_release_lag=[0, 60])
