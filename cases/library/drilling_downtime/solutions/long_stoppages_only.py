"""Claim only stoppages worth ten hours or more, to keep the statements short."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit("coder", "claims[first.id] = hours", "claims[first.id] = hours if hours >= 10 else 0")
strategy.edit("coder", "elif hours and not", "elif hours >= 10 and not")
