"""Escalate all: send every figure as a paid adjustment, so that no closed day is ever touched."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(payback_nights=10**6)
strategy.edit("if today > self.last_open_night(day):", "if True:")
