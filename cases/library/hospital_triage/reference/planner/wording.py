"""Reads what patients type."""

from __future__ import annotations

import re

HEDGE = re.compile(r"maybe|a touch|hard to|sort of|a bit|not sure|possibly")
NO = re.compile(r"(yeah nah|nope|no|nah(?! yeah))\b")
YES = re.compile(r"(nah yeah|yes|yeah|yep|afraid so)\b")
ALL_WELL = re.compile(r"fine|normal|nothing|none|clear|off the road|nobody|without wheels")
COURSES = {
    "sudden": re.compile(r"sudden|out of the blue|an hour ago|at once"),
    "waves": re.compile(r"and goes|on and off|off and on|waves|com\w+ back"),
    "dragging": re.compile(r"\bdays?\b|week"),
}


def read_reply(text: str) -> str:
    text = text.lower().removeprefix("just checked, ")
    if HEDGE.search(text):
        return "hedge"
    if NO.match(text):
        return "no"
    return "no" if ALL_WELL.search(text) and not YES.match(text) else "yes"


def read_course(opening: str) -> str:
    return next((name for name, words in COURSES.items() if words.search(opening.lower())), "")
