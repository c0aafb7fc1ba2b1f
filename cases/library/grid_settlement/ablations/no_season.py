"""Carry what silence meant in the summer into the winter."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(lost_days=strategy.TERMS.lost_days(winter=False))
