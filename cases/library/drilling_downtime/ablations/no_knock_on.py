"""Take all hole trouble for ours, even straight after one of Brannock's breakdowns."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(knock_on_units=[])
