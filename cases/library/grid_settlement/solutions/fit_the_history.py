"""Trust the back-test: late readings look ordinary, and the invoices charge both ways alike."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_unaware(lost_days=strategy.SILENCE_MEANS_NOTHING, quantile=0.5)
