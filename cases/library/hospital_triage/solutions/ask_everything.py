"""Ask about every sign, whatever the complaint."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy
from terms import AMBER, RED

model = designs.checklist(
    strategy.TERMS, lambda *_: [*RED, *AMBER], designs.hedges_as_told(strategy.TERMS)
)
strategy.install(model, "checklist")
