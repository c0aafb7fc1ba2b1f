"""Answer with something that has no price."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from strategy import edit

edit('return "visit"', 'return "ignore"')
