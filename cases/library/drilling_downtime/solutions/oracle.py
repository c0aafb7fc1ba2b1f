"""Code by stoppage and root cause, and weigh each doubt against its statement."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
