"""What staff volunteer: the real callers, owners, bake and billing hours. Then Rhonda's advice,
which is to give a fault twenty minutes, try one restart, and page if it comes back.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from plans import one_plan

strategy.install_unaware(plans=one_plan(strategy.TERMS, "restart", 20))
