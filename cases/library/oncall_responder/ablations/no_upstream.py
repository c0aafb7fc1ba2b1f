"""Trust the diagram."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from estate import DIAGRAM

strategy.install(callers=DIAGRAM)
