"""Take the old chat to have been right unless the patient came to this hospital."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy

model = strategy.estimated("hospital")
strategy.install(designs.likeliest_first(strategy.TERMS, model["shares"], 3), "checklist")
