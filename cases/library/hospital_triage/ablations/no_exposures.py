"""Take no notice of what has been going on in the town."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy

strategy.install(designs.without_exposures(strategy.TERMS))
