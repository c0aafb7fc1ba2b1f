"""Claim nothing like anything ever conceded, and look no further than what was billed before."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import notices
import strategy

conceded = [dispute for dispute in notices.read_disputes() if dispute.conceded]
readings = [d.worst_mud for d in conceded if d.worst_mud and d.reason in notices.MUD_REASONS]
days = [d.days_since_refusal or 0 for d in conceded if d.reason in notices.REFUSAL_REASONS]
strategy.install(
    mud_limit=min(readings) - 0.01, refusal_days=max(days), knock_on_units=[], hot_shot_codes=[]
)
strategy.claim_only_the_certain()
