"""Mend the clock change, re-sends and swaps, and file every correction as it comes."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_unaware(
    lost_days=strategy.SILENCE_MEANS_NOTHING, quantile=0.5, payback_nights=10**6
)
