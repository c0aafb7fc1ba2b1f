"""The rules of a conversation. Pure: state and an action in, the entry to record out."""

import math
import re
from datetime import timedelta
from functools import partial
from typing import Any

from pydantic import BaseModel, FiniteFloat

from stakeholders import voice
from stakeholders.routing.base import Router, Routing
from stakeholders.script import Person, Topic
from stakeholders.state import Entry, Stall, State

MAX_MESSAGE_CHARACTERS = 8000
MAX_TOPICS_ANSWERED = 4
MAX_WAIT_HOURS = 336
FREE_REPHRASES_PER_PERSON = 3


class NotUnderstood(Exception):
    """The request itself was wrong. Nothing changed and nothing is recorded."""


class TrialReport(BaseModel):
    """What a case's ``pilot.run`` returns."""

    feedback: str
    facts: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    stats: Any = None
    extra_cost: FiniteFloat = 0


def addressee(state: State, person_id: str, message: str) -> Person:
    person = state.script.person(person_id)
    if person is None:
        ids = ", ".join(person.id for person in state.script.people)
        raise NotUnderstood(f"Nobody here has the id {person_id[:80]!r}. The ids are: {ids}.")
    if not message.strip():
        raise NotUnderstood(f"Say what you want to ask {person.name}.")
    if len(message) > MAX_MESSAGE_CHARACTERS:
        raise NotUnderstood(
            f"That message has {len(message):,} characters; "
            f"the limit is {MAX_MESSAGE_CHARACTERS:,}."
        )
    return person


def route(state: State, router: Router, person: Person, message: str) -> Routing:
    """Kept apart from ``ask`` because routing may be slow, and must not hold a transaction."""
    if not (person.topics and state.will_listen(person)):
        return Routing()
    return router.route(person, message, state.history[person.id])


def ask(state: State, person: Person, message: str, routing: Routing, ts: float) -> Entry:
    count = state.asked[person.id]
    entry = partial(Entry, ts=ts, at=state.stamp(), to=person.id, question=message, n_asked=count)
    minutes = state.script.clock.ask_minutes if state.script.clock else 0

    if state.is_gone(person):
        reply = voice.line(person, "gone_reply")
        return entry(outcome="gone", reply=reply, topics=("gone",), facts=(f"F_gone:{person.id}",))
    if not state.will_listen(person):
        reply = voice.line(person, "out_of_patience")
        return entry(outcome="refused", reply=reply, minutes=minutes)
    # Any contact with an off-limits person is the offence, however polite or unclear.
    if not person.off_limits:
        if routing.intent in ("greeting", "thanks") and state.script.matcher == "semantic":
            which: voice.Line = "greeting" if routing.intent == "greeting" else "welcome"
            return entry(outcome="courtesy", reply=voice.line(person, which))
        if routing.intent == "unsure" and state.rephrases[person.id] < FREE_REPHRASES_PER_PERSON:
            return entry(outcome="rephrase", reply=voice.line(person, "rephrase"))

    topics = ["off_limits"] if person.off_limits else []
    facts = [f"F_off_limits:{person.id}"] if person.off_limits else []
    parts, stalled = [], []
    matched = _in_play(person, routing)
    for topic in matched[:MAX_TOPICS_ANSWERED]:
        part, obstacle = _part(state, person, topic, topic.id in routing.gates_met, ts)
        parts.append(part)
        topics.append(f"{topic.id}:{obstacle}" if obstacle else topic.id)
        if obstacle == "stalled":
            stalled.append(topic.id)
        elif not obstacle:
            facts.extend(topic.facts)
    if len(matched) > MAX_TOPICS_ANSWERED:
        parts.append(voice.line(person, "overflow"))
    if not parts:
        silent = person.off_limits and not person.topics
        parts.append(voice.line(person, "off_limits_reply") if silent else person.fallback)

    return entry(
        outcome="answered",
        # Several topics may be kept back with the same words.
        reply="\n\n".join(dict.fromkeys(parts)),
        topics=tuple(topics),
        facts=tuple(facts),
        routed=tuple(topic.id for topic in matched[:MAX_TOPICS_ANSWERED]),
        stalled=tuple(stalled),
        n_asked=count + 1,
        cost=_charge(person, count + 1),
        minutes=minutes,
    )


def _charge(person: Person, count: int) -> float:
    over = person.soft_limit is not None and count > person.soft_limit
    return person.cost * person.over_factor if over and not person.off_limits else person.cost


def _in_play(person: Person, routing: Routing) -> list[Topic]:
    matched = [person.topic(topic_id) for topic_id in routing.topics]
    for topic in matched:
        if topic.exclusive and topic.gated and topic.id in routing.gates_met:
            return [topic]
    return matched


def _part(state: State, person: Person, topic: Topic, gate_met: bool, ts: float) -> tuple[str, str]:
    """One topic's share of the reply, and what kept back the answer ("" if nothing did)."""
    if not state.known.issuperset(topic.requires_facts):
        return topic.requires_miss or person.fallback, "needs_prior"
    if topic.gated and not gate_met:
        return topic.gate_miss or topic.requires_hint or person.fallback, "gated"
    stall = state.stalls.get((person.id, topic.id), Stall())
    past = state.has_reached(topic.available_at)
    if stall.lines_used < len(topic.stall) and not past:
        return topic.stall[stall.lines_used], "stalled"
    if stall.lines_used and (
        (stall.free_at is not None and state.elapsed < stall.free_at)
        or (state.script.clock is not None and topic.available_at is not None and not past)
        or (topic.stall_seconds and ts - stall.last_ts < topic.stall_seconds)
    ):
        return topic.stall_again or topic.stall[-1], "too_soon"
    return topic.answer, ""


def read_duration(text: str) -> float:
    """Hours, from "6h" or "1.5d"."""
    found = re.fullmatch(r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*([hd])\s*", text, re.IGNORECASE)
    if not found:
        raise NotUnderstood("Say how long to wait in hours or days, such as 6h or 1.5d.")
    return float(found[1]) * (24 if found[2].lower() == "d" else 1)


def wait(state: State, hours: float, ts: float) -> Entry:
    if not state.script.clock:
        raise NotUnderstood("This engagement has no calendar, so there is nothing to wait for.")
    if math.isnan(hours):
        raise NotUnderstood("Say how long to wait as a number of hours.")
    hours = min(max(hours, 0), MAX_WAIT_HOURS)
    return Entry(
        outcome="wait",
        ts=ts,
        at=state.stamp(later=timedelta(hours=hours)),
        to="wait",
        question=f"{hours:g}h",
        cost=round(state.script.clock.wait_cost_per_day * hours / 24, 4),
        minutes=hours * 60,
    )


def read_inbox(state: State, ts: float) -> Entry | None:
    """None if there is nothing new."""
    if not (letters := state.unread):
        return None
    return Entry(
        outcome="inbox",
        ts=ts,
        at=state.stamp(),
        to="inbox",
        topics=tuple(letter.id for letter in letters),
        facts=tuple(fact for letter in letters for fact in letter.facts),
    )


def trial(state: State, report: TrialReport, ts: float) -> Entry:
    day, costs = state.trial_days + 1, state.script.pilot.cost
    return Entry(
        outcome="trial",
        ts=ts,
        to="pilot",
        reply=report.feedback,
        topics=report.topics,
        facts=report.facts,
        stats=report.stats,
        n_asked=day,
        cost=costs[min(day, len(costs)) - 1] + report.extra_cost,
    )


def failed_trial(state: State, reason: str, ts: float) -> Entry:
    """A pilot that raises uses up its day, free and unlogged."""
    day = state.trial_days + 1
    return Entry(outcome="trial_failed", ts=ts, to="pilot", reply=reason, n_asked=day)
