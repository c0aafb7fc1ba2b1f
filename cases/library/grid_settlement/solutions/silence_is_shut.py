"""Take every lone silence for a shut site."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from world import TRADES

strategy.install_unaware(lost_days={trade: ["shut", "shut"] for trade in TRADES})
