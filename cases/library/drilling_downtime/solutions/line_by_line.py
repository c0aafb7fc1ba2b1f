"""Apply every rule to each report line by itself, as if it were a whole stoppage."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit(
    "coder", "if run and (line.rig, line.start) != (run[-1].rig, run[-1].end):", "if run:"
)
