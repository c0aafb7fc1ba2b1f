"""Without the help desk's answer, price both directions alike, as the invoices do."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(quantile=0.5)
