"""Claim every hour but the safety stops, and let Brannock sort it out."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.configure(contractor_words=[""], review_words=[], allowance_hours=0)
