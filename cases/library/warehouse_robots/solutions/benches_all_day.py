"""Staff the spare benches from opening to close."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(spare_from=6, spare_until=22)
