"""Get the rules and the silences right, and hedge against large revisions as bad luck."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(**strategy.NOTHING_MASKED, unexplained_share=0.19)
