"""Not knowing what one wrong line costs, bill any rig equipment that stopped, whatever stopped it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit("wording", " or OUTSIDE_CAUSE.search(story):", ":")
strategy.edit("wording", "BROKEN_PART.search(story) and equipment(story)", "equipment(story)")
