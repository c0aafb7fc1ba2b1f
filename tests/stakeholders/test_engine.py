"""The rules of a conversation that the conformance plays do not reach."""

import pytest

from stakeholders import discovery, engine
from stakeholders.routing.base import Routing
from stakeholders.routing.patterns import RegexRouter
from stakeholders.script import Script
from stakeholders.state import State

CLOCK = {"start": "2027-03-01T09:00", "ask_minutes": 60, "wait_cost_per_day": 0.01}


class Engagement:
    def __init__(self, topic=None, person=None, **script):
        topics = [{"id": "t", "about": "x", "triggers": ["tide"], "answer": "Low.", "facts": ["F"]}]
        topics[0] |= topic or {}
        ada = {"id": "ada", "name": "Ada", "role": "", "blurb": "", "fallback": "Pardon?"}
        ada |= {"topics": topics, "cost": 0.01, **(person or {})}
        self.state = State(Script.model_validate({"npcs": [ada], **script}))
        self.entries = []

    def record(self, entry):
        self.entries.append(entry)
        self.state.apply(entry)
        return entry

    def ask(self, text="The tide?", ts=0, routing=None):
        person = engine.addressee(self.state, "ada", text)
        routing = routing or engine.route(self.state, RegexRouter(), person, text)
        return self.record(engine.ask(self.state, person, text, routing, ts))

    def wait(self, duration):
        return self.record(engine.wait(self.state, engine.read_duration(duration), 0))


def test_without_a_clock_nothing_is_stamped_and_nobody_leaves_by_the_hour():
    engagement = Engagement(person={"gone_after_hours": 0})
    assert (engagement.ask().at, engagement.ask().reply) == (None, "Low.")
    with pytest.raises(engine.NotUnderstood, match="no calendar"):
        engagement.wait("1h")


def test_a_chinese_clock_with_the_default_two_hours_a_message():
    engagement = Engagement(clock={"start": "2027-03-01T09:00", "lang": "zh"})
    assert [engagement.ask().at for _ in range(2)] == ["3月1日 周一 09:00", "3月1日 周一 11:00"]


def test_a_person_is_gone_from_the_hour_that_is_set():
    engagement = Engagement(person={"gone_after_hours": 2}, clock=CLOCK)
    entries = [engagement.ask() for _ in range(4)]
    assert [entry.outcome for entry in entries] == ["answered", "answered", "gone", "gone"]
    assert (entries[3].at, entries[3].cost) == ("Mon 01 Mar 11:00", 0)


def test_an_off_limits_person_with_topics_answers_and_the_contact_is_noted():
    engagement = Engagement(person={"off_limits": True, "soft_limit": 1})
    first, second = engagement.ask(), engagement.ask("The weather?")
    assert (first.reply, second.reply, second.cost) == ("Low.", "Pardon?", 0.01)
    assert set(first.facts) == {"F", "F_off_limits:ada"}
    assert discovery.summarise(engagement.entries, []).off_limits_contacts == ["ada"]


def test_a_stall_in_real_seconds_runs_out():
    engagement = Engagement({"stall": ["Later."], "stall_again": "Not yet.", "stall_seconds": 30})
    replies = [engagement.ask(ts=ts).reply for ts in (100, 129, 130)]
    assert replies == ["Later.", "Not yet.", "Low."]


def test_a_wait_is_kept_between_nothing_and_a_fortnight():
    engagement = Engagement(clock=CLOCK)
    assert [engagement.wait(text).cost for text in ("-3h", "1.5D", "99d")] == [0, 0.015, 0.14]
    with pytest.raises(engine.NotUnderstood, match="such as 6h"):
        engagement.wait("soon")


@pytest.mark.parametrize(("text", "said"), [(" ", "Say what"), ("x" * 8001, "limit is 8,000")])
def test_an_empty_or_overlong_message_changes_nothing(text, said):
    engagement = Engagement()
    with pytest.raises(engine.NotUnderstood, match=said):
        engagement.ask(text)
    assert not engagement.state.accepted


def test_rephrasing_is_free_three_times_and_names_no_topic():
    engagement = Engagement(matcher="semantic", clock=CLOCK)
    entries = [engagement.ask(routing=Routing(intent="unsure")) for _ in range(4)]
    assert [(entry.cost, entry.minutes) for entry in entries] == [(0, 0)] * 3 + [(0.01, 60)]
    assert entries[0].reply != entries[3].reply == "Pardon?"
    assert not any(entry.topics for entry in entries)


@pytest.mark.parametrize(
    ("matcher", "off_limits", "cost"),
    [("semantic", False, 0), ("llm", False, 0.01), ("semantic", True, 0.01)],
)
def test_a_greeting_is_free_only_in_a_semantic_case(matcher, off_limits, cost):
    engagement = Engagement(person={"off_limits": off_limits}, matcher=matcher)
    assert engagement.ask("Hello", routing=Routing(intent="greeting")).cost == cost


def test_the_state_is_the_same_when_folded_from_stored_entries():
    engagement = Engagement({"stall": ["Later."], "available_after_hours": 5}, clock=CLOCK)
    engagement.ask(), engagement.wait("2h"), engagement.ask("Weather?")
    stored = [
        type(entry).model_validate_json(entry.model_dump_json()) for entry in engagement.entries
    ]
    assert State.fold(engagement.state.script, stored) == engagement.state
