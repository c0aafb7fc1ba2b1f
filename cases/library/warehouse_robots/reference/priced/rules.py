"""The entry point: the planner, with this site's figures."""

import json
from pathlib import Path

from dispatch import planner

MODEL = json.loads((Path(__file__).parent.parent / "config" / "floor_model.json").read_text())


def decide(floor: dict) -> dict:
    return planner.decide(floor, MODEL)
