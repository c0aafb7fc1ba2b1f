"""The reference, with its robots live from the first day."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import best
import strategy

strategy.install()
strategy.roll_out(best.plan(strategy.SITE, within_agreement=False))
