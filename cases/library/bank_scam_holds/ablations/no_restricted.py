"""Look for the marker that the old procedure names."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.model(restricted=[["SAR"]]))
