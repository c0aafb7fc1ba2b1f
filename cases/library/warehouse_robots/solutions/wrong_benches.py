"""Open a group of side benches without asking which has a printer."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(spare_benches="trade" if strategy.SITE.spare_benches != "trade" else "gift")
