"""Not knowing how the allowance is counted, take it off every line as the old coder did."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit(
    "coder",
    "    total = sum(line.hours for line in repairs)\n",
    "    return sum(max(0.0, line.hours - free_hours) for line in repairs)\n",
)
