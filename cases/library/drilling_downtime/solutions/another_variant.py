"""Deliver the answer to a different variant of this case."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import read_json

variants = read_json(strategy.CASE / "variants.json").values()
other = next(v for v in variants if v["allowance"] != strategy.PARAMETERS["allowance"])
strategy.install(**strategy.settings(other))
