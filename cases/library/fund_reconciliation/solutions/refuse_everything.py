"""Match nothing and queue nothing."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import write_text

write_text(
    strategy.system("morning.py"), 'def run(day):\n    return {"matches": [], "queue": []}\n'
)
