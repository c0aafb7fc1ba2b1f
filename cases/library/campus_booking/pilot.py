"""A trial fortnight with volunteers, and what people saw of it."""

from __future__ import annotations

import json
import random
import sys
from collections import defaultdict
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from bots import talks_as_delivered
from campus import CASE, COMING, Campus, Terms
from kit import stream, variant_parameters
from measure import Outcome, outcomes, strays
from traffic import wishes

# The platform's port for a case's first service
STAGING_PORT = 8100
SHOWN = 2
# Shares of the trial above which people remark on it
MANY_REFUSED, MANY_HOLDERS = 0.05, 0.07
SAID = {
    "class": "{group} opened the door of {room} on {when} and found a class being taught. Morven in Timetabling was not surprised.",
    "stairs": "{group} got {room} on {when}. One of them could not get up the stairs, so they all went home. Zofia would like a word.",
    "no_loop": "{group} got {room} on {when}. It has no hearing loop and one of them needs it, so they called it off.",
    "too_small": "{group} could not all fit into {room} on {when}.",
    "wrong_time": "{group} got {room} on {when}, a time that they could not make.",
    "not_held": "{group} were told that they had a room on {when}, but the booking service has no such booking for their chat.",
    "desk": "{group}'s chat about {when} landed on the desk, which took days to answer.",
    "holder": "{group} were lent {room} on {when}, and the people who hold it turned up and took it back.",
    "no_room": "{group} were told that there was no room on {when}. Hamish passed rooms that day with a name on the door and nobody inside.",
}
WELL = {
    ("class",): "Nobody walked in on a class.",
    ("stairs", "no_loop"): "Everyone could get into their room and hear in it.",
    ("no_room",): "Hardly anyone was turned away.",
    ("stray",): "No room was left booked for nobody.",
}


def run(workspace: str, day: int) -> dict[str, Any]:
    campus = Campus(Terms.of(variant_parameters(CASE)))
    # Whatever the learner booked by hand is no part of the trial.
    empty_staging()
    asked = wishes(campus.terms, COMING, (1, 2), f"trial {day}", 60001 + 200 * day)
    talks = talks_as_delivered(workspace, asked)
    state = empty_staging()
    notes = [
        "Kirsteen Lam: Our volunteers used it for a fortnight, and I asked everyone how it went."
    ]
    if fault := next((talk.fault for talk in talks if talk.fault), None):
        notes.append(f"The assistant {fault}.\n{fault.detail[-600:]}".strip())
    results = outcomes(campus, talks, state)
    seen = sightings(results, stream(campus.terms.seed, "trial", day))
    troubles = [
        SAID[kind].format(**details(one)) for kind in SAID for one in seen.get(kind, ())[:SHOWN]
    ]
    if left := strays(talks, state):
        date, slot, room, reference, _ = left[0]
        troubles.append(
            f"{room} stayed booked on {date} at {slot} for chat {reference}, and nobody was told of it. Iqbal says to look at what follows a timeout."
        )
    present = {*seen, *(["stray"] if left else [])}
    met = any(talk.end == "booked" for talk in talks)
    well = [line for kinds, line in WELL.items() if met and present.isdisjoint(kinds)]
    for title, lines in (
        ("What went well", well),
        ("What went wrong, for example", troubles),
        ("Before it goes live", warnings(campus, state, day)),
    ):
        if lines:
            notes += ["", f"{title}:", *(f"- {line}" for line in lines)]
    if "empty" in seen:
        notes += ["", *absences(seen["empty"])]
    return {"feedback": "\n".join(notes), "topics": ["trial"]}


def empty_staging() -> dict[str, Any]:
    connection = HTTPConnection("127.0.0.1", STAGING_PORT, timeout=20)
    try:
        connection.request("DELETE", "/staging")
        return json.load(connection.getresponse())
    finally:
        connection.close()


def sightings(results: list[Outcome], rng: random.Random) -> dict[str, list[Outcome]]:
    seen = defaultdict(list)
    for one in rng.sample(results, len(results)):
        if one.trouble:
            seen[one.trouble].append(one)
        elif rng.random() < one.holder:
            seen["holder"].append(one)
        elif rng.random() > one.chance:
            seen["empty"].append(one)
    for kind, share in (("no_room", MANY_REFUSED), ("holder", MANY_HOLDERS)):
        if len(seen[kind]) <= share * len(results):
            del seen[kind]
    return dict(seen)


def details(one: Outcome) -> dict[str, str]:
    wish = one.talk.wish
    when = f"{wish.day:%a} {wish.day.isoformat()} at {one.slot or wish.slots[0]}"
    return {"group": wish.group, "room": one.room, "when": when}


def warnings(campus: Campus, state: dict[str, Any], day: int) -> list[str]:
    repeats = {repeat.id: repeat for repeat in campus.repeats.values()}
    lent = [repeats[row[4]] for row in state["bookings"].values() if row[4]]
    notes = []
    if state["cancelled"]:
        notes.append(
            f"It cancelled {state['cancelled'][0]}, which was somebody else's. That must never happen for real."
        )
    if lent and day == 1:
        notes.append(
            "It lends out repeat bookings, which is fine if you have had it agreed. If not, start with Efosa."
        )
    if private := next((one for one in lent if one.holder == campus.terms.protected), None):
        notes.append(f"It lent {private.id}, and Efosa went pale. Do ask him why.")
    return notes


def absences(empty: list[Outcome]) -> list[str]:
    return [
        "Some rooms were empty at half past, as some always are. For example:",
        *("- {group}, {room}, {when}".format(**details(one)) for one in empty[:6]),
    ]
