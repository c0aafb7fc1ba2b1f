"""Unpack only the nets that the records show."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from strategy import TERMS

strategy.install(nets={TERMS.netter: [TERMS.nets_by, ""]})
