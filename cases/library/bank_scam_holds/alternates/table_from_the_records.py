"""Estimate a table from the records, following customers and allowing for late claims."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.from_the_records(), "tabled")
