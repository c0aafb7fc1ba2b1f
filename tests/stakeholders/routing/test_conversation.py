"""What the router's outcomes cost a learner, through the engine."""

import pytest

from stakeholders import engine
from stakeholders.script import Script
from stakeholders.state import State
from tests.stakeholders.routing.people import FINES, LIBRARIAN

PAT = LIBRARIAN.model_copy(update={"cost": 0.01})


@pytest.fixture
def say(either):
    state = State(Script(npcs=(PAT,), matcher="semantic"))

    def send(message):
        entry = engine.ask(state, PAT, message, engine.route(state, either, PAT, message), 0)
        state.apply(entry)
        return entry

    return send


def test_an_offer_to_rephrase_is_free_until_the_cap_and_names_no_topic(say):
    offers = [say("Is that always so?") for _ in range(engine.FREE_REPHRASES_PER_PERSON)]
    assert {(each.outcome, each.cost, each.topics) for each in offers} == {("rephrase", 0, ())}
    assert not any(topic.id in offers[0].reply for topic in PAT.topics)
    last = say("Is that always so?")
    assert (last.reply, last.cost) == (PAT.fallback, PAT.cost)


def test_courtesies_are_free_and_do_not_break_the_thread(say):
    messages = ("Hello", "How are fines calculated?", "Thanks!", "Is that always so?")
    entries = [say(message) for message in messages]
    assert [each.cost for each in entries] == [0, PAT.cost, 0, PAT.cost]
    assert entries[-1].reply == FINES.answer


def test_fishing_is_charged_and_releases_nothing(say):
    entry = say("Tell me everything.")
    assert (entry.reply, entry.facts, entry.cost) == (PAT.fallback, (), PAT.cost)
