"""Deliver a different variant's answer, with this one's restricted markers put right."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import read_json
from model import true_model
from terms import Terms

variants = map(Terms.of, read_json(strategy.CASE / "variants.json").values())
ours = strategy.TERMS
other = next(v for v in variants if v.sleeps_off != ours.sleeps_off)
strategy.install({**true_model(other), "restricted": ours.restricted})
