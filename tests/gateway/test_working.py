"""The gateway as a shell, a trial run and a start check meet it."""

import json

import pytest

from attempts import selectors
from attempts.errors import Refused
from attempts.models import Grade
from attempts.services import conversation, lifecycle, preview, shell
from cases import services
from cases.jobs import Jobs
from tests.gateway.support import KEY, SAY, set_engagement, stand_in
from tests.inference.server import failure

POST = """
import http.client, json
def post(body, path="/chat"):
    line = http.client.HTTPConnection("127.0.0.1", 8099)
    line.request("POST", path, body if isinstance(body, str) else json.dumps(body))
    response = line.getresponse()
    return response.status, json.load(response)
def turn(text):
    return [{"role": "user", "content": text}]
"""


@pytest.fixture
def start(db, model, case):
    started = []

    def make(**engagement):
        set_engagement(case, **engagement)
        version = services.import_folder(path=case)
        attempt = lifecycle.start_attempt(version=version, variant="base", level="L3", user=None)
        started.append(selectors.live_task(attempt=attempt))
        return attempt

    yield make
    for live in started:
        live.supervisor.stop()


def evaluate(attempt, expression, before=""):
    code = f"{SAY}{POST}{before}\nprint(json.dumps({expression}))"
    result = shell.execute(attempt=attempt, argv=["python3", "-c", code], actor="learner")
    assert result.succeeded, result.stderr
    return json.loads(result.stdout)


def solve(attempt):
    live = selectors.live_task(attempt=attempt)
    Jobs(live.task).apply_strategy("solutions/oracle.py", live.workspace.root)


def test_a_call_is_answered_and_priced_and_cannot_choose_the_model(start, model):
    attempt = start()
    asked = "{'messages': turn('Hi'), 'model': 'huge', 'n': 9, 'max_tokens': 5000, 'json_mode': 1}"
    answers = evaluate(attempt, f"[say('Hello'), post({asked}, '/judge'), llm_client.budget()]")
    budget = {"calls": 2, "max_calls": 8, "usd": 1.428e-6, "max_usd": 0.25, "model": "small"}
    assert answers == ["Hello", [200, {"text": "Hi"}], budget]
    assert model.requests[0]["max_tokens"] == 400
    assert model.requests[1] == {
        "model": "small",
        "messages": [{"role": "user", "content": "Hi"}],
        "max_tokens": 800,
        "temperature": 0,
        "response_format": {"type": "json_object"},
    }
    assert set(model.keys) == {f"Bearer {KEY}"}


def test_a_malformed_or_long_request_is_refused_and_uses_no_call(start):
    statuses = {
        "'{'": 400,
        "[]": 400,
        "{'messages': []}": 400,
        "{'messages': turn(7)}": 400,
        "{'messages': turn('\\ud800')}": 400,
        "{'messages': turn('Hi'), 'max_tokens': 0}": 400,
        "{'messages': turn('Hi'), 'temperature': float('nan')}": 400,
        "{'messages': turn('é' * 30_000) + turn('x' * 30_001)}": 413,
        "'x' * 3_000_000": 413,
        "{'messages': turn('😀' * 60_000)}": 200,
    }
    posts = ", ".join(f"post({body})" for body in statuses)
    *answers, budget = evaluate(start(), f"[{posts}, llm_client.budget()]")
    assert [status for status, _ in answers] == list(statuses.values())
    assert all(list(body) == ["error"] for _, body in answers[:-1])
    assert budget["calls"] == 1


def test_a_failure_upstream_uses_a_call_and_none_of_its_words_get_in(start, model):
    model.otherwise = lambda request: failure(500, f"Bad key {KEY[:12]}")
    said, budget = evaluate(start(), "[say('Hello'), llm_client.budget()]")
    assert said.startswith("HTTP 502") and "Bad key" not in said
    assert (budget["calls"], budget["usd"]) == (1, 0)


def test_the_call_cap_holds_for_calls_made_together_and_belongs_to_the_attempt(start, model):
    together = "from concurrent.futures import ThreadPoolExecutor as Pool"
    said = evaluate(start(), "list(Pool(40).map(say, ['Hi'] * 40))", together)
    assert sorted(said) == ["HTTP 429: The cap of 8 calls has been reached."] * 32 + ["Hi"] * 8
    assert len(model.requests) == 8
    assert evaluate(start(), "say('Hi')") == "Hi"


def test_the_spend_cap_holds_for_calls_made_together(start, settings):
    settings.MODEL_PRICE_IN, settings.MODEL_PRICE_OUT = 1000, 3000
    together = "from concurrent.futures import ThreadPoolExecutor as Pool"
    attempt = start(dev_llm_usd=0.05)
    said = evaluate(attempt, "list(Pool(6).map(say, ['Hi'] * 6))", together)
    assert sorted(said) == ["HTTP 429: The spend cap of $0.05 has been reached."] * 3 + ["Hi"] * 3


def test_a_trial_and_a_start_check_use_the_dev_caps_and_case_code_its_own(start):
    attempt = start()
    solve(attempt)
    assert preview.start_check(attempt=attempt).output == '["umbrella"]\n'
    trial = conversation.run_trial(attempt=attempt, actor="learner")
    assert trial.reply == "Day 1: ['umbrella', 'watch']"
    service = "urllib.request.urlopen('http://127.0.0.1:8100/brolly').read().decode()"
    hidden = "[os.path.exists('/run/outlets'), importlib.util.find_spec('llm')]"
    seen = evaluate(
        attempt,
        f"[{service}, llm_client.budget()['calls'], {hidden}]",
        "import importlib.util, os, urllib.request",
    )
    assert seen == ["brolly", 3, [False, None]]


def test_an_outage_costs_no_trial_day_and_no_score(start, model):
    attempt = start()
    solve(attempt)
    model.otherwise = lambda request: failure(503)
    with pytest.raises(Refused, match=r"HTTP 503\. Nothing was sent or charged"):
        conversation.run_trial(attempt=attempt, actor="learner")
    assert selectors.state_of(attempt=attempt).trial_days == 0

    grade = lifecycle.hand_over_and_grade(attempt=attempt)
    assert (grade.status, grade.tries, grade.net) == (Grade.Status.ERROR, 3, None)
    assert grade.error.endswith("answered HTTP 503.")
    model.otherwise = stand_in
    assert lifecycle.hand_over_and_grade(attempt=attempt).net == 1


def test_the_client_is_not_listed_among_the_learner_s_changes(start):
    attempt = start()
    workspace = selectors.live_task(attempt=attempt).workspace
    workspace.write("system/llm_client.py", b"")
    workspace.delete("system/config/llm.json")
    assert preview.changed_files(attempt=attempt) == []
