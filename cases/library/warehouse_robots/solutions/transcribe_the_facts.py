"""Obey every limit that the staff named, and share people out by the work waiting."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install("tidy")
