"""Queue every new entry, largest first."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import write_text

write_text(
    strategy.system("morning.py"),
    """def run(day):
    entries = sorted(day["entries"], key=lambda entry: -abs(entry["amount"]))
    return {"matches": [], "queue": [entry["entry"] for entry in entries]}
""",
)
