"""The reference, with no thought for the cross aisle."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(beyond_aisle="")
