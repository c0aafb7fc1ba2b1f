"""Believe that a victim who cancels after a hold has been saved."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

model = strategy.model()
for name, purpose in model["purposes"].items():
    if name != "house_purchase":
        purpose["hold"] = 0.85
strategy.install(model)
