"""Fill the oven every day."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.mind_the_oven()
strategy.edit("min(trays * TRAY, OVEN)", "OVEN")
