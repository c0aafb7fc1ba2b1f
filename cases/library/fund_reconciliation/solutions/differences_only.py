"""Take every open entry for timing, and queue only the lines that are out."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from world import CHANNELS

strategy.install_first_story(odds=dict.fromkeys(CHANNELS, 0))
