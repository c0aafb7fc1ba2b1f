"""Ask everyone the three likeliest questions of the year, and give every hedge to a nurse."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy

model = strategy.estimated("pooled")
strategy.install(designs.likeliest_first(strategy.TERMS, model["shares"], 3), "checklist")
