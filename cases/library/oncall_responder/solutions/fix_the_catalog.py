"""Correct the owners and change nothing else."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from estate import SERVICES
from kit import in_workspace, write_json

owners = {name: {"team": strategy.TERMS.owner(name)} for name in SERVICES}
write_json(in_workspace("system/config/catalog.json"), owners)
