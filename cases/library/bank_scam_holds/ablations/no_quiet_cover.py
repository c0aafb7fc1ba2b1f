"""Expect the slow scams' victims to give the purpose that they gave last year."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from terms import HOME_PURPOSE, SCAM_SHARE

model, terms = strategy.model(), strategy.TERMS
purposes, home, cover = model["purposes"], HOME_PURPOSE[terms.quiet_scam], terms.quiet_cover
purposes[home]["scam_share"] = SCAM_SHARE[home]
purposes[cover] = {**purposes[terms.cover], "scam_share": SCAM_SHARE[cover]}
strategy.install(model)
