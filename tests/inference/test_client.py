import socket
import traceback

import pytest

from inference.client import ChatClient, Endpoint, InferenceError, Message, Usage
from tests.inference.server import SILENCE, Raw, failure, scripted_server

KEY = "sk-not-a-real-key"
HELLO = [Message("system", "Be brief."), Message("user", "Hello")]


@pytest.fixture
def server():
    with scripted_server() as script:
        yield script


def client(server, key=KEY, **options):
    return ChatClient(Endpoint(server.url, "small", key), **options)


def test_the_model_the_messages_and_the_key_are_sent(server):
    server.replies = ["Hi"]
    assert client(server).complete(HELLO).text == "Hi"
    assert server.requests[0]["model"] == "small"
    assert server.requests[0]["messages"][1] == {"role": "user", "content": "Hello"}
    assert server.keys == [f"Bearer {KEY}"]


def test_usage_adds_up(server):
    server.replies = ["One", "Two"]
    chat = client(server)
    assert chat.complete(HELLO).usage == Usage(1, 11, 3)
    chat.complete(HELLO)
    assert chat.usage == Usage(2, 22, 6)


def test_a_server_that_reports_no_usage_is_accepted(server):
    server.replies = [Raw(200, '{"choices": [{"message": {"content": "Hi"}}]}')]
    assert client(server).complete(HELLO).usage == Usage(1, 0, 0)


def test_a_passing_fault_is_retried(server):
    server.replies = [failure(429), failure(503), "Hi"]
    assert client(server).complete(HELLO).text == "Hi"


def test_retries_are_bounded(server):
    server.replies = [failure(500)] * 9
    with pytest.raises(InferenceError, match="HTTP 500: Something broke"):
        client(server).complete(HELLO)
    assert len(server.requests) == 3


def test_a_silent_server_times_out(server):
    server.replies = [SILENCE]
    with pytest.raises(InferenceError, match="did not answer in"):
        client(server, timeout=0.2, retries=0).complete(HELLO)


def test_a_server_that_is_down_is_named():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        endpoint = Endpoint(f"http://127.0.0.1:{reserved.getsockname()[1]}/v1", "small", KEY)
        with pytest.raises(InferenceError, match=r"'small' at 127\.0\.0\.1 cannot be reached"):
            ChatClient(endpoint, retries=0).complete(HELLO)


@pytest.mark.parametrize("status", [400, 401])
def test_a_key_that_the_server_quotes_is_not_shown(server, status):
    server.replies = [failure(status, f"Bad key {KEY}")]
    chat = client(server)
    with pytest.raises(InferenceError, match=f"HTTP {status}") as caught:
        chat.complete(HELLO)
    assert KEY not in "".join(traceback.format_exception(caught.value)) + repr(chat.endpoint)


def test_another_providers_key_is_never_borrowed_from_the_environment(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.replies = ["Hi"]
    client(server, key="").complete(HELLO)
    assert KEY not in server.keys[0]


@pytest.mark.parametrize(
    "reply",
    [Raw(200, "<html>", "text/html"), Raw(200, "{"), Raw(200, "[]"), Raw(200, '{"choices": []}')],
)
def test_a_reply_that_is_no_completion_is_an_error(server, reply):
    server.replies = [reply]
    with pytest.raises(InferenceError, match="did not send a chat completion"):
        client(server).complete(HELLO)


def test_bad_settings_are_refused_before_anything_is_sent(server):
    with pytest.raises(InferenceError, match="must start with http"):
        ChatClient(Endpoint("models/v1", "small", KEY)).complete(HELLO)
    with pytest.raises(InferenceError, match="line break"):
        client(server, key="two\nlines").complete(HELLO)
    assert not server.requests
