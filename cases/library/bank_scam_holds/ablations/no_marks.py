"""The reference, blind to odd sums and to who has rung before."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

model = strategy.model()
model["drilled"].update(endings=[], second_payment="")
strategy.install(model)
