"""Ask nobody: the old even tariff, the last message to arrive, and ordinary days in the gaps."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_unaware(lost_days=strategy.SILENCE_MEANS_NOTHING, quantile=0.5)
strategy.edit("held is None or self.rank(message) >= self.rank(held)", "True")
