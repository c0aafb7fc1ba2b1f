"""Believe whichever version of a day arrived last."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit("held is None or self.rank(message) >= self.rank(held)", "True")
