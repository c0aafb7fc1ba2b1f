"""Take the head-end's stand-ins for readings."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(stand_in_days=None, unexplained_share=0.1)
