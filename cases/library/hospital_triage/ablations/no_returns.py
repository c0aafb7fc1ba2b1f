"""Treat every chat as the first from its phone."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy

strategy.install(designs.without_returns(strategy.TERMS))
