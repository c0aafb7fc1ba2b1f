"""The reference, counting on sixteen docks and a full charge each morning."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(powered_docks=0, energy_price=0, battery_hours=4000)
