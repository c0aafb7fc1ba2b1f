"""Entry point. The scheduler calls run() at 07:30 on each business day."""
import json
import os

from rec.matcher import Matcher

HERE = os.path.dirname(os.path.abspath(__file__))

with open(os.path.join(HERE, "config", "rec.json")) as handle:
    _matcher = Matcher(json.load(handle))


def run(day):
    return _matcher.run(day)
