"""Reads the company men's remarks: what kind of time a line is, and what caused a stoppage."""

from __future__ import annotations

import re


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


# The first match wins. A line that matches none is time spent down.
ACTIVITIES = {
    "stop_work": words(r"stop work|swa\b|stand-down"),
    "weather": words(r"wow\b|winds?\b|lightning within|weather|storm"),
    "trip": words(r"tih\b|rih\b|trip back|run back"),
    "condition": words(r"ream\b|circ"),
}
EQUIPMENT = {
    "top_drive": words(r"top ?drive|tds?\b"),
    "generator": words(r"gen\b|genset|generator"),
    "roughneck": words(r"roughneck|ir\b"),
    "catwalk": words(r"catwalk|pipe skate"),
    "drawworks": words(r"drawworks|dw\b|dwks"),
    "pump": words(r"mud pump|mp\d|pump \d"),
}
SERVICE_TALK = words(r"(?<!of )(?<!rig )service(?! loop)|(?<!scheduled )pm\b")
BRANNOCK_PUT_IT_OFF = words(r"offered|per brannock|their kit|toolpusher turned down")
NO_TIME_LOST = words(r"woc\b|while w/o|offline|used time|rig service|slip and cut|scheduled")
OUTSIDE_CAUSE = words(
    r"highline|co-op|utility|lightning|diesel|fuel|(?:field|lease) gas|location|co man|orders"
    r"|vendor|third party|casing crew|cement|wireline|logging|directional|truck|hauler"
    r"|solids control|rental dp|mwd|rss|mud motor|downhole|nozzles|stuck pipe|lost returns|mud plant"
)
HOLE_TROUBLE = words(r"stuck|pack(?:ed)? off")
CREW_FAULT = words(r"rig crew|brannock crew|no driller|driller ran")
FLUID_END = words(r"swab|liner|seats?\b|fluid end")
BROKEN_PART = words(
    r"leak|burnt|fail|worn|seized|crack|broke|shorted|blown|sheared|chafed|bent|threw"
)


def first_match(patterns: dict[str, re.Pattern[str]], text: str) -> str | None:
    return next((name for name, pattern in patterns.items() if pattern.search(text)), None)


def activity(remarks: str) -> str:
    return first_match(ACTIVITIES, remarks) or "down"


def equipment(text: str) -> str | None:
    return first_match(EQUIPMENT, text)


def cause(story: str) -> str:
    """The root cause outranks the part that broke, and a symptom alone proves nothing."""
    if SERVICE_TALK.search(story):
        return "not_theirs" if BRANNOCK_PUT_IT_OFF.search(story) else "service_refused"
    if HOLE_TROUBLE.search(story) and not equipment(story):
        return "hole"
    if NO_TIME_LOST.search(story) or OUTSIDE_CAUSE.search(story):
        return "not_theirs"
    if CREW_FAULT.search(story):
        return "crew"
    if FLUID_END.search(story):
        return "fluid_end"
    if BROKEN_PART.search(story) and equipment(story):
        return "breakdown"
    return "unknown"
