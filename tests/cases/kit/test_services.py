"""A service on the kit, as grading and a workspace start it."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from textwrap import dedent

import pytest
import requests

from cases.kit import service_state
from tests.support import ROOT

DESK = """
    from kit import Refusal, Service

    service = Service(lambda mode: {"mode": mode, "rooms": {}})

    @service.route("GET", "/rooms")
    def rooms(request):
        return {**request.state, **request.query}

    @service.route("POST", "/rooms/<room>")
    def book(request, room):
        taken = room in request.state["rooms"]
        request.state["rooms"][room] = request.field("who")
        if taken:
            raise Refusal(409, "taken")
        return {"booked": 1 / len(request.body["who"])}

    service.run()
"""
CLIENT = """
    import json, urllib.error, urllib.request
    url = json.load(open("config/services.json"))["desk"]["url"]

    def send(path, body=None):
        try:
            reply = urllib.request.urlopen(url + path, body and body.encode())
        except urllib.error.HTTPError as error:
            reply = error
        return reply.status, json.load(reply)
"""


def test_a_grader_sets_the_scene_and_reads_what_delivered_code_did(as_grader):
    body = """
        with service_state(ctx, "desk") as state:
            state["rooms"]["Hall"] = "exams"
        with Worker(system, "job") as job:
            replies = [
                job.call("send", "/rooms/Lab%201", '{"who": "Ada"}')[0],
                job.call("send", "/rooms/Hall", '{"who": "Ada"}'),
                job.call("send", "/rooms/Attic", '{"who": ""}'),
                job.call("send", "/rooms/Attic", '{"who": 3}')[0],
                job.call("send", "/rooms/Attic", '{"who": NaN}')[0],
                job.call("send", "/rooms/Attic")[0],
                job.call("send", "/nowhere")[0],
                job.call("send", "/rooms?day=Mon")[1]["day"],
            ]
        with service_state(ctx, "desk") as state:
            return replies, state, service_log(ctx, "desk")
    """
    replies, state, log = as_grader(body, CLIENT, DESK)
    refused, broken = [409, {"error": "taken"}], [500, {"error": "internal error"}]
    assert replies == [200, refused, broken, 400, 400, 405, 404, "Mon"]
    assert state == {"mode": "prod", "rooms": {"Hall": "exams", "Lab 1": "Ada"}}
    assert [entry["status"] for entry in log] == [200, 409, 500, 400, 400, 405, 404, 200]
    assert log[0]["body"] == {"who": "Ada"}
    assert "ZeroDivisionError" in log[2]["fault"]


def test_opening_a_state_twice_is_an_error_and_not_a_hang(tmp_path):
    (tmp_path / "state.json").write_text("{}")
    ctx = {"services": {"desk": {"state_dir": tmp_path}}}
    with service_state(ctx, "desk"), pytest.raises(RuntimeError), service_state(ctx, "desk"):
        pass


@contextmanager
def desk(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    flags = ["--port", str(address[1]), "--mode", "dev", "--state-dir", folder / "state"]
    code = dedent(DESK).replace("from kit", "from cases.kit")
    command = [sys.executable, "-c", code, *flags, "--log", folder / "logs" / "desk.jsonl"]
    with subprocess.Popen(command, cwd=ROOT) as process, requests.Session() as session:
        session.trust_env = False
        try:
            while process.poll() is None:
                with socket.socket() as stalled:
                    if stalled.connect_ex(address) == 0:
                        stalled.sendall(b"POST /ro")
                        yield session, f"http://127.0.0.1:{address[1]}"
                        break
                time.sleep(0.02)
        finally:
            process.kill()


def test_state_outlives_a_kill_and_a_stalled_caller_holds_up_nobody(tmp_path):
    with desk(tmp_path) as (session, url):
        assert session.post(f"{url}/rooms/Hall", json={"who": "Ada"}, timeout=5).ok
        too_long = {"Content-Length": "9999999"}
        request = session.prepare_request(requests.Request("POST", f"{url}/rooms/Lab"))
        request.headers.update(too_long)
        assert session.send(request, timeout=5).status_code == 413
    with desk(tmp_path) as (session, url):
        found = session.get(f"{url}/rooms", timeout=5).json()
    assert found == {"mode": "dev", "rooms": {"Hall": "Ada"}}
    lines = (tmp_path / "logs" / "desk.jsonl").read_text().splitlines()
    assert [json.loads(line)["method"] for line in lines] == ["POST", "GET"]
