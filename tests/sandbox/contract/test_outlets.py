"""Places in a sandbox where the platform answers."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox.client import Supervisor
from sandbox.contract import Service, Site
from sandbox.guest import layout
from tests.sandbox.contract.support import python

CALL = f"""
import socket
def call(outlet):
    port = isinstance(outlet, int)
    with socket.socket(socket.AF_INET if port else socket.AF_UNIX) as line:
        if line.connect_ex(("127.0.0.1", outlet) if port else "{layout.OUTLETS}/" + outlet):
            return "closed"
        return line.recv(99).decode()
"""
CALL_BOTH = CALL + "print(call(8099), call('private'), flush=True)\n"
SERVERS = {8099: lambda line: line.sendall(b"open"), "private": lambda line: line.sendall(b"own")}


@pytest.fixture
def site(backend, folder):
    folders = [folder(name).root for name in ("control", "recordings", "workspace", "copy")]
    made = []

    def make(**fields):
        made.append(Supervisor(backend, Site(*folders, outlets=tuple(SERVERS), **fields)))
        return made[-1]

    yield make
    made[0].stop()


def test_case_code_reaches_both_kinds_and_delivered_code_only_a_port(backend):
    deliver = (
        f"import subprocess; subprocess.run([{layout.DELIVERED_PYTHON!r}, '-c', {CALL_BOTH!r}])"
    )
    result = backend.run(python(CALL_BOTH + deliver, outlets=SERVERS))
    assert result.stdout == b"open own\nopen closed\n"


def test_a_job_ends_only_when_its_callers_have_been_answered(backend):
    answered = threading.Event()

    def slowly(line):
        line.sendall(b"wait")
        time.sleep(0.3)
        answered.set()

    backend.run(python(CALL + "call(8099)", outlets={8099: slowly}))
    assert answered.is_set()


def test_a_service_reaches_a_name_as_it_starts_and_a_shell_only_a_port(site):
    repeat = (
        "said, server = call('private'), socket.create_server(('127.0.0.1', 8100))\n"
        "while True: server.accept()[0].sendall(said.encode())"
    )
    supervisor = site(services=(Service("repeater", 8100, python(CALL + repeat)),))
    with supervisor.serving(SERVERS):
        result = supervisor.execute(["python3", "-c", CALL_BOTH + "print(call(8100))"])
    assert result.stdout == b"open closed\nown\n"


def test_a_caller_waits_until_someone_serves(site):
    supervisor, calling = site(), threading.Event()
    code = CALL + "import sys; print(file=sys.stderr, flush=True); print(call(8099))"
    with ThreadPoolExecutor() as pool:
        command = pool.submit(
            supervisor.execute, ["python3", "-c", code], on_stderr=lambda _: calling.set()
        )
        assert calling.wait(60)
        time.sleep(0.1)
        with site().serving(SERVERS):
            assert command.result().stdout == b"open\n"
