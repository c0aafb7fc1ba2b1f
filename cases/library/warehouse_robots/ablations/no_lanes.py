"""The reference, drawing on zone A's lanes as if they never ran dry."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(lanes_fed=9999)
