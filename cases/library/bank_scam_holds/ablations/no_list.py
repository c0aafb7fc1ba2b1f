"""The reference, blind to the age that the stolen list has reached."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

model = strategy.model()
model["drilled"]["ages"] = {}
strategy.install(model)
