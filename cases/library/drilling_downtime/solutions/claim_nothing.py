"""Avoid every dispute by claiming nothing."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.configure(allowance_hours=24)
