"""Judge pump wear by the contract's 2% sand on the day it failed."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(mud_column="sand_pct", mud_limit=2.0, mud_lookback_days=0)
