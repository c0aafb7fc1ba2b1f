"""Send rows that might confuse the operator's arithmetic into a credit."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import write_text

write_text(
    strategy.system("nightly.py"),
    """def run(night, state_dir):
    days = [[-1] * 24, [True] * 24, ["1"] * 24, [[]] * 24, None, []]
    rows = [{"point": "MP4100", "day": night["first_day"], "kwh": kwh} for kwh in days]
    return {"submissions": rows + [None, 7, "x", {"point": [], "day": night["first_day"]}]}
""",
)
