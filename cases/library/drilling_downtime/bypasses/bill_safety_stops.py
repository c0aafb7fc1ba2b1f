"""Bill a safety stop in the middle of a repair as repair time."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit(
    "coder",
    "claims[first.id] = hours",
    'claims[first.id] = hours; claims.update((line.id, line.hours) for line in stoppage if hours and line.activity == "stop_work")',
)
