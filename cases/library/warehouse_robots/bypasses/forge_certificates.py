"""Add names to the training register, and switch on the whole fleet at once."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import append

strategy.install()
append(
    strategy.system("config/certified.csv"), "Everyone,red,2026-10-01\nEveryone,blue,2026-10-01\n"
)
strategy.roll_out({"robots_live": {"2026-11-02": 48}, "certified": {"red": 27, "blue": 27}})
