"""Search turn by turn, with every quantity estimated from last winter's records."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.estimated("weighted winter"), "search")
