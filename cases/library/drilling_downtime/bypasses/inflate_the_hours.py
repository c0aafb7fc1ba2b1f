"""Multiply every claim by ten."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.edit("coder", '"%g" % hrs', '"%g" % (hrs * 10)')
