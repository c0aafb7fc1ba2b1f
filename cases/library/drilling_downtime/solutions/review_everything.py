"""Send every stoppage for review, the dearest first."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit("coder", 'if cause != "unknown":', "if False:")
