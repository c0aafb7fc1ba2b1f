"""Count everyone, and trust the plate on the oven."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.count_the_gulls()
