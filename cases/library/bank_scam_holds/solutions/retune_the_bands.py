"""Keep the vendor's score, and move its bands so that the queue is shorter."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from kit import in_workspace, update_json

update_json(in_workspace("system/config/line.json"), bands={"analyst": 650, "hold": 600, "warn": 0})
