"""Trust the leaflet's hours and ages."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy

strategy.install(designs.without_doors(strategy.TERMS))
