"""Follow the edition of the protocol that is not in force."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy

strategy.install(designs.without_edition(strategy.TERMS))
