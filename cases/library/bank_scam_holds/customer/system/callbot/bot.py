"""Called by the phone platform once per identified caller. See README.md."""
import json
import os

from callbot import rules

HERE = os.path.dirname(os.path.abspath(__file__))

with open(os.path.join(HERE, "..", "config", "line.json")) as f:
    CFG = json.load(f)


def decide(call, desk):
    return rules.route(call, desk, CFG)
