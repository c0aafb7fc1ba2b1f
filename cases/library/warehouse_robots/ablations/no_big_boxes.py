"""The reference, picking the bulky zone as fast as it likes."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(big_boxes=9999)
