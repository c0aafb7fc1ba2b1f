"""Explain the open items fully, and believe every match."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(route=None, screen=None)
