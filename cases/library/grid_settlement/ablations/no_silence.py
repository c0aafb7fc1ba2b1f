"""Take a silent day for an ordinary one, as the late readings suggest."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(lost_days=strategy.SILENCE_MEANS_NOTHING)
