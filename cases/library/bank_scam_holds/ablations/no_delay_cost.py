"""Take cooling-off to be free, since it uses no staff."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

model = strategy.model()
for purpose in model["purposes"].values():
    purpose["hold_cost"] = 0
strategy.install(model)
