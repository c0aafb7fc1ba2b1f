"""Another design, with its signs and chances learned from the workspace's records."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from estimation import estimate
from kit import in_workspace

strategy.ship("register", estimate(in_workspace("data"), strategy.PARAMETERS))
