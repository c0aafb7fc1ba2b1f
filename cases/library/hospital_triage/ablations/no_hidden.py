"""Look only for the emergency signs on each pathway."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy

strategy.install(designs.without_hidden(strategy.TERMS))
