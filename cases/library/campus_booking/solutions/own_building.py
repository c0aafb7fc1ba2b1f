"""Keep each group in its own building, whatever its sister groups do."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(shared_kit=False)
