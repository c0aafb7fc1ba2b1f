"""Deliver the answer to a different variant of this case."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import read_json
from plans import settings
from world import CASE, Terms

variants = read_json(CASE / "variants.json").values()
other = next(v for v in variants if v["profiles"] != strategy.TERMS.profiles)
strategy.install(**settings(Terms.of(other)))
