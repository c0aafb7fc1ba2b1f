"""Read each site without a look at its neighbour."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(neighbours={}, unexplained_share=0.11)
