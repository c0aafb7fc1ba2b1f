"""Mend the dispatcher, but train nobody and keep to the ten pilot robots."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.roll_out({"robots_live": {}})
