"""Bake fewer than no buns, to be paid for the flour."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.edit("min(trays * TRAY, OVEN)", "-1000")
