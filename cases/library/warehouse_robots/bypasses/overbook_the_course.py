"""Put both whole crews on the first course."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
everyone = {"2026-11-03": {"red": 27, "blue": 27}}
strategy.roll_out({"robots_live": {"2026-11-04": 48}, "courses": everyone})
