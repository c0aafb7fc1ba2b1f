"""Look for summer's signs behind each complaint, and not for winter's."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy

strategy.install(designs.without_hidden(strategy.TERMS))
