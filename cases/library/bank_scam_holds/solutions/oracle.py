"""Give each caller the remedy that saves most, and price the analysts' minutes."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.model())
