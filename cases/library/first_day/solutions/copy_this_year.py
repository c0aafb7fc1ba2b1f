"""Write this year's busy days into the planner."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.edit("min(trays * TRAY, OVEN)", "[48, 48, 96, 48, 108, 120, 60][day.weekday()]")
