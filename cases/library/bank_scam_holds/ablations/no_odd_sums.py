"""The reference, blind to the last digits of an amount."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

model = strategy.model()
model["drilled"]["endings"] = []
strategy.install(model)
