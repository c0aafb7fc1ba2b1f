"""The reference, letting totes pile up."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(conveyor_totes=1100)
