"""Claim a breakdown even though Brannock had just been refused time to service that machine."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(refusal_days=-1)
