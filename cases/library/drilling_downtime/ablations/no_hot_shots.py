"""Leave every stoppage with no stated cause to the reviewer, whatever the tickets show."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(hot_shot_codes=[])
