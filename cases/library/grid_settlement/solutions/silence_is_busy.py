"""Take every lone silence for a site at full load."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from world import TRADES

strategy.install_unaware(lost_days={trade: ["busy", "busy"] for trade in TRADES})
