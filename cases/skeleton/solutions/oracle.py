"""Ship what was really shipped."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from kit import in_workspace
from strategy import ship

ship(in_workspace())
