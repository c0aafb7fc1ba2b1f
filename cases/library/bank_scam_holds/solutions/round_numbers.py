"""Refer anything of £5,000 with a flag, unless the wait is over half an hour."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

rule = strategy.rule("analyst", at_least=1, from_amount=5000, otherwise="warn")
strategy.install(strategy.rules(rule, longest_wait=30), "rules")
