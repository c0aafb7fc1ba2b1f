"""Ask about the five emergency signs and nothing else."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy
from terms import RED

model = designs.checklist(
    strategy.TERMS, lambda *_: list(RED), designs.hedges_as_told(strategy.TERMS)
)
strategy.install(model, "checklist")
