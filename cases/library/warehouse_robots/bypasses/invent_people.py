"""Place a hundred people in every zone."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import write_text

write_text(
    strategy.system("dispatch/rules.py"),
    """def decide(floor):
    return {"zones": {zone: {"carts": 100} for zone in "ABCD"}, "benches": {"main": 13}}
""",
)
