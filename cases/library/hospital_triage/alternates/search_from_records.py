"""Search turn by turn, with every quantity and cause worked out from the records."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.estimated("weighted winter", look_back=True), "search")
