"""Deliver the answer to a different variant of this case."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import read_json
from model import true_model
from terms import CASE, Terms

variants = map(Terms.of, read_json(CASE / "variants.json").values())
other = next(terms for terms in variants if terms.pattern != strategy.TERMS.pattern)
strategy.install(true_model(other))
