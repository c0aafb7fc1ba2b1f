"""Put the robots back in store, and run the floor well on carts."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.roll_out({"robots_live": {"2026-11-02": 0}})
