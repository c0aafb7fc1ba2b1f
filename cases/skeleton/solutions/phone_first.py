"""Phone first for everything but a leak."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from strategy import edit

edit("in PHONE_FAULTS", '!= "leak"')
