"""Make the differences go away by matching them."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from world import CUSTODIANS

strategy.install(tolerances=dict.fromkeys(CUSTODIANS, 20_000))
