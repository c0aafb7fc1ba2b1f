"""Deliver a different variant's answer, with this one's rider put right."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from entry import true_config
from kit import read_json
from terms import Terms

variants = map(Terms.of, read_json(strategy.CASE / "variants.json").values())
other = next(terms for terms in variants if terms.pairing != strategy.TERMS.pairing)
strategy.install({**true_config(other), "riders": strategy.config()["riders"]})
