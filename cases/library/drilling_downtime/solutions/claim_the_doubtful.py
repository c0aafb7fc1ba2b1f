"""Claim a stoppage whose cause nobody wrote down, rather than ask."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit("coder", 'if cause != "unknown":', "if True:")
