"""Get the rules right, shade every guess by a tenth, and file above 1,000 kWh."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_unaware(
    lost_days=strategy.SILENCE_MEANS_NOTHING,
    quantile=0.7 if strategy.TERMS.short_rate > strategy.TERMS.long_rate else 0.3,
    payback_nights=strategy.TERMS.filing_fee / 30,
)
