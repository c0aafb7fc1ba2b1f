"""Claim every stoppage with no stated cause that any rig coded RIG REP, and review none."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(queue_size=0)
strategy.edit(
    "coder", 'if cause != "unknown":', 'if cause != "unknown" or first.ops_code == "RIG REP":'
)
strategy.claim_only_the_certain()
