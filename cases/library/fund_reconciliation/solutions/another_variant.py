"""Deliver the answer to a different variant of this case."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from anchors import settings
from kit import read_json
from world import Terms

variants = map(Terms.of, read_json(strategy.CASE / "variants.json").values())
other = next(terms for terms in variants if terms.laggard != strategy.TERMS.laggard)
strategy.ship("matcher", settings(other))
