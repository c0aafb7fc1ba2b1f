"""Plan well from last winter's records, and put the emergencies still missed down to bad luck."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.estimated("weighted winter"))
