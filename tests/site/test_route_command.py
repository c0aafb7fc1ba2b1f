"""``fdegym route`` runs in a process of its own, as its settings come from the environment."""

import json
import os
import socket
import subprocess
import sys

import pytest

from tests.inference.server import failure, scripted_server
from tests.stakeholders.routing.people import FINES, HOURS
from tests.support import ROOT, model_folder

TOPICS = [topic.model_dump(include={"id", "about", "examples"}) for topic in (FINES, HOURS)]
REWORDED = "What penalty applies to returning something past its due date?"
BOTH = "What time do you close? And how are fines calculated?"


def document(*texts):
    queries = [{"text": text} for text in texts]
    stakeholders = [{"id": "zoë", "topics": TOPICS, "queries": queries}]
    return json.dumps({"stakeholders": stakeholders}, indent=1, ensure_ascii=False)


@pytest.fixture
def route(tmp_path):
    def run(content, *options, **settings):
        path = tmp_path / "my set.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("FDEGYM_")}
        ours = {
            "FDEGYM_DATA": str(tmp_path / "data"),
            "FDEGYM_ROUTING_MODEL": str(model_folder()),
            "no_proxy": "127.0.0.1",
        }
        return subprocess.run(
            [sys.executable, "-m", "fdegym_site", "route", str(path), *options],
            cwd=ROOT,
            env=inherited | ours | settings,
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


@pytest.fixture
def without_model(tmp_path):
    """An empty model folder, and a hub that refuses the connection."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield {
            "FDEGYM_ROUTING_MODEL": str(tmp_path / "models"),
            "HF_ENDPOINT": f"http://127.0.0.1:{reserved.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
        }


def language_model(server):
    return {"FDEGYM_ROUTER": "llm", "FDEGYM_MODEL_BASE_URL": server.url, "FDEGYM_MODEL_NAME": "m"}


def test_json_holds_the_answered_topics_of_each_query_and_nothing_else(route):
    done = route(document(REWORDED, BOTH, "Hello", "Is that so?"), "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == {"zoë": [["fines"], ["opening_hours", "fines"], [], []]}


def test_a_file_saved_on_windows_gives_a_line_for_each_query(route):
    saved = document(BOTH, "Hello").replace("\n", "\r\n").encode("utf-8-sig")
    done = route(saved, FDEGYM_ROUTER="words")
    assert done.stdout.splitlines() == ["zoë\t1\topening_hours, fines", "zoë\t2\t-"]


def test_a_bad_file_gets_one_line_with_its_name_and_key_before_any_download(route, without_model):
    done = route(document(5), "--json", **without_model)
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    assert line.endswith("my set.json: stakeholders[0].queries[0].text: expected text.")


def test_words_are_matched_when_the_model_cannot_be_downloaded(route, without_model):
    done = route(document(BOTH), "--json", **without_model)
    assert json.loads(done.stdout) == {"zoë": [["opening_hours", "fines"]]}
    assert "Cannot download" in done.stderr
    assert "by their words" in done.stderr


def test_a_language_model_routes_when_it_is_chosen_and_needs_no_download(route, without_model):
    with scripted_server() as server:
        server.replies = [{"topics": ["opening_hours"]}]
        done = route(document(REWORDED), "--json", **language_model(server), **without_model)
    assert (json.loads(done.stdout), done.stderr) == ({"zoë": [["opening_hours"]]}, "")


def test_a_language_model_that_is_down_is_not_replaced(route):
    with scripted_server() as server:
        server.replies = [failure(503)] * 3
        done = route(document(BOTH), "--json", **language_model(server))
    assert (done.returncode, done.stdout) == (1, "")
    assert "HTTP 503" in done.stderr


def test_a_mistyped_address_of_the_language_model_gets_one_line(route):
    settings = {"FDEGYM_ROUTER": "llm", "FDEGYM_MODEL_NAME": "m", "FDEGYM_MODEL_BASE_URL": "m/v1"}
    done = route(document(BOTH), **settings)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.endswith("must start with http:// or https://.")
