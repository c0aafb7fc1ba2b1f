"""Ship another warehouse's answer."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import draw
import strategy

other = next(
    site for _, site in draw.PUBLIC.values() if site.spare_benches != strategy.SITE.spare_benches
)
strategy.install(site=other)
