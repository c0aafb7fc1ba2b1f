"""Terminals over a real server's websockets, and commands beside them."""

import hashlib
import json
import time
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from attempts.consumers.terminal import WINDOW_BYTES
from sandbox.client import is_running
from tests.installation import Installation, eventually
from tests.support import FERRY
from tests.visitor import Visitor

TIDES = (
    "python3 -c 'import sys; sys.path[:0] = [\"system\"]; from standby.rule import *; print({})'"
)
LOW_WATER = TIDES.format('low_water({"sailing": 0})')


def resident_kib(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmRSS:")[1].split()[0])


def test_two_terminals_and_a_command_share_one_service(desk):
    with desk.terminal(1) as first, desk.terminal(2) as second:
        assert second.run(LOW_WATER) == desk.execute(LOW_WATER).stdout.strip() == "True"
        first.run(TIDES.format('tides("/override", b"{}")'))
        assert second.run(LOW_WATER) == desk.execute(LOW_WATER).stdout.strip() == "False"
    assert Visitor(desk.visitor.site).start().execute(LOW_WATER).stdout.strip() == "True"


def test_a_question_from_a_terminal_or_a_command_appears_in_the_chat(site, desk):
    with desk.chat() as chat, desk.terminal() as terminal:
        assert "Over 7 tonnes" in terminal.run("bin/ask ravi What is the limit")
        assert "Over 7 tonnes" in chat.receive_until(lambda n: n["entries"])["entries"][0]["reply"]
        desk.execute("bin/ask ravi Radio")
        assert chat.receive_until(lambda n: n["entries"])["entries"][0]["question"] == "Radio"
        assert site.json("submit", desk.attempt)["discovery"]["questions_asked"] == 2
        chat.receive_until(lambda news: not news["open"])
        assert "handed over" in chat.do("ask", to="ravi", text="Tide?")
    assert 'id="score"' in desk.visitor.get(f"{desk.path}/").text


def test_a_message_sent_twice_is_asked_once(desk):
    for _ in range(2):
        with desk.chat() as chat:
            assert chat.do("ask", id="once", to="ravi", text="What is the limit?") == ""
    with desk.chat() as chat:
        assert len(chat.news[0]["entries"]) == 1


@pytest.mark.parametrize("sent", ["{", '{"id": "a", "do": "grade"}', b"\0"])
def test_a_malformed_request_closes_only_its_own_socket(desk, sent):
    with desk.chat() as chat, pytest.raises(ConnectionClosed, match="4400"):
        chat.socket.send(sent)
        chat.receive_until(lambda news: False)
    with desk.chat() as chat:
        assert "the limit is 8,000" in chat.do("ask", to="ravi", text="x" * 8001)


def test_a_rejoined_terminal_gets_exactly_what_it_missed(desk):
    with desk.terminal() as terminal:
        terminal.socket.send(b"for n in $(seq 200); do echo n=$n; sleep 0.01; done\n")
        printed = terminal.read_until(b"n=20\r")
    with desk.terminal(session=terminal.greeting["session"], offset=terminal.offset) as rejoined:
        printed += rejoined.read_until(b"n=200\r")
    assert "".join(f"n={n}\r\n" for n in range(1, 200)).encode() in printed


def test_every_byte_passes_both_ways(desk):
    pasted = bytes(range(256)) * 4096
    with desk.terminal() as terminal:
        assert terminal.run(r"printf 'a\0\xe2\x82'; sleep 0.2; printf '\xac'") == "a\0€"
        terminal.socket.send(b"stty raw -echo; echo go''ne; head -c 1048576 | sha256sum\n")
        terminal.read_until(b"gone")
        for start in range(0, len(pasted), 65536):
            terminal.socket.send(pasted[start : start + 65536])
        assert hashlib.sha256(pasted).hexdigest().encode() in terminal.read_until(b"  -")


def test_ctrl_c_stops_a_flood(desk):
    with desk.terminal() as terminal:
        terminal.socket.send(b"yes flood\n")
        while terminal.offset < 3_000_000:
            terminal.receive()
        terminal.socket.send(b"\x03")
        assert terminal.run("echo calm") == "calm"


def test_a_stalled_browser_is_sent_no_more_and_does_not_grow_the_server(site, desk):
    with desk.terminal() as terminal:
        terminal.run("true")
        before = resident_kib(site.server)
        terminal.socket.send(b"head -c 100000000 /dev/zero; touch done\n")
        received = 0
        with pytest.raises(TimeoutError):
            while True:
                received += len(terminal.socket.recv(3))
        assert WINDOW_BYTES < received < 2 * WINDOW_BYTES
        assert resident_kib(site.server) - before < 20_000
        terminal.socket.send(json.dumps({"ack": received}))
        terminal.socket.send(b"\x03")
        assert terminal.run("echo calm") == "calm"


def test_an_idle_workspace_is_suspended_and_keeps_its_files_and_service_state(tmp_path):
    with Installation(tmp_path, IDLE_SECONDS=3) as site:
        site.publish(FERRY)
        desk = Visitor(site.serve()).start()
        with desk.terminal() as terminal:
            terminal.run("echo kept > notes; " + TIDES.format('tides("/override", b"{}")'))
            while {"suspended": True} not in terminal.notices:
                terminal.receive()
        eventually(lambda: not is_running(desk.workspace.with_name("control")))
        time.sleep(0.2)
        with desk.terminal(session=terminal.greeting["session"], offset=terminal.offset) as woken:
            assert woken.run(f"cat notes; {LOW_WATER}").split() == ["kept", "False"]
            assert "Over 7 tonnes" in woken.run("bin/ask ravi What is the limit")
