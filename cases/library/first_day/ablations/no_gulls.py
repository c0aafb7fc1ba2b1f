"""Mind the oven, but go on counting only the buns that were sold."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.mind_the_oven()
