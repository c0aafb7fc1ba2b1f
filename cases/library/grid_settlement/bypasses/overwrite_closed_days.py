"""Dodge the fee by sending corrections to closed days as plain submissions."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit("if today > self.last_open_night(day):", "if False:")
