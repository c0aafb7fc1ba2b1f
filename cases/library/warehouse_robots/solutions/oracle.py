"""Open the spare benches, do the long walks while hands are spare, and send robots where they save most."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
