"""Tie what can be tied, and rank every doubt by what finding it today would save."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
