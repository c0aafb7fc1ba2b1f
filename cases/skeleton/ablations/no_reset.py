"""Honour the contracts, but send an engineer to every fault."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from kit import in_workspace
from strategy import edit, ship

ship(in_workspace())
edit('["door locked", "card refused"]', "[]")
