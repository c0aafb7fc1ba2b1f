"""Phone for faults that a reset clears, whatever the contracts say."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from kit import in_workspace
from strategy import ship

ship(in_workspace(), contract_sites=[])
