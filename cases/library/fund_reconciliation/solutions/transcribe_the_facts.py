"""Follow each custodian's habits, and queue today's unmatched items, largest first."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_first_story(saved=[1, 0], look=1)
strategy.edit("return doubt.chance * doubt.amount", "return doubt.amount")
