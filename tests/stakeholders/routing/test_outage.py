"""A message that an attempt's own router cannot take is neither charged nor routed another way."""

import pytest

from attempts import selectors
from attempts.errors import Refused
from attempts.services import conversation
from tests.attempts.pages.support import person, start_ferry
from tests.inference.server import failure, scripted_server

# Every other router would answer this.
QUESTION = "What is the weight limit?"


@pytest.fixture
def attempt(db):
    return start_ferry(person())


@pytest.fixture
def server(attempt, settings):
    attempt.router = "llm"
    with scripted_server() as script:
        settings.MODEL_NAME, settings.MODEL_BASE_URL = "small", script.url
        yield script


def ask(attempt):
    return conversation.ask(attempt=attempt, person_id="ravi", message=QUESTION, actor="learner")


def assert_refused(attempt, cause):
    with pytest.raises(Refused, match=f"{cause}.*Nothing was sent or charged"):
        ask(attempt)
    assert not selectors.conversation(attempt=attempt)


def test_a_message_sent_again_after_an_outage_counts_once(attempt, server):
    server.replies = [failure(503)] * 3
    assert_refused(attempt, "HTTP 503")
    topic = selectors.state_of(attempt=attempt).script.person("ravi").topics[0]
    server.replies = [{"topics": [topic.id]}]
    entry = ask(attempt)
    assert (entry.routed, entry.n_asked) == ((topic.id,), 1)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("MODEL_BASE_URL", "models/v1", "must start with http"),
        ("MODEL_API_KEY", "two\nlines", "line break"),
        ("MODEL_NAME", "", "none is set up"),
    ],
)
def test_a_wrong_setting_is_refused_like_an_outage(attempt, server, settings, name, value, cause):
    setattr(settings, name, value)
    assert_refused(attempt, cause)


def test_a_lost_embedding_model_is_not_replaced_by_word_matching(attempt, settings, tmp_path):
    attempt.router, settings.ROUTING_MODEL_FOLDER = "embedding", tmp_path
    assert_refused(attempt, "routing model is not in")
