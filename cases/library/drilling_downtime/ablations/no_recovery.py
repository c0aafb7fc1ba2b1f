"""Claim the repair, but not the time spent getting back to drilling."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(recovery_activities=[])
