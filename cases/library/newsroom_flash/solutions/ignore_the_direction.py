"""Expect every series to repeat its leader's surprise, and trust no wire alone."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

leaders = {series: (leader, 1) for series, (leader, _) in strategy.TERMS.leaders.items()}
strategy.install(strategy.config(signs={}, leaders=leaders))
