"""Find one wire's sign, and take it to explain every wire's errors."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

terms = strategy.TERMS
strategy.install(strategy.config(signs=dict.fromkeys(terms.fast, terms.drafter_sign)))
