"""Estimate everything from the exports, and weigh the odds as each outage goes on."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import in_workspace
from learning import learn

told = {name: strategy.PARAMETERS[name] for name in ("heirs", "past_bake", "bake", "extract_team")}
strategy.deliver("learned", learn(in_workspace(), told))
