"""Match everything that truly belongs together, and trouble no analyst."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_first_story(look=10**9)
