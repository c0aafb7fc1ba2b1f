"""Read the mud limit from the months before Brannock raised it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from world import SOFT_LINER_SHARE

strategy.install(mud_limit=strategy.PARAMETERS["mud_limit"] * SOFT_LINER_SHARE)
