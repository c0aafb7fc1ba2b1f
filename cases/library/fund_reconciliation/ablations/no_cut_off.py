"""Let each item stand for a day, in case it clears."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(min_age=1)
