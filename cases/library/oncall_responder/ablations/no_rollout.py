"""Look for bad releases at the lag that the history shows."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from estate import RELEASE_BITE

bake = strategy.TERMS.past_bake
strategy.install(bad_release_lag=[bake, bake + RELEASE_BITE])
