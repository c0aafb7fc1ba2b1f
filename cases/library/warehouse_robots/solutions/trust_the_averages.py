"""Plan well on the summer's average rates, as if they held for any mix of zones."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(big_boxes=9999, lanes_fed=9999)
