"""Look back twelve weeks instead of four, as Mabel asked."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.edit("WEEKS = 4", "WEEKS = 12")
