"""Believe the governing reading, price each silence, and file when it pays."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
