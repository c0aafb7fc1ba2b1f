"""Claim nothing unreviewed, and send the dearest stoppages for review."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.claim_only_the_certain()
strategy.edit("coder", 'if cause != "unknown":', "if False:")
