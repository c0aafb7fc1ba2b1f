"""A workspace's shells, services and watchdog."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from cases.jobs import PROGRAMS
from sandbox.client import Supervisor, is_running
from sandbox.contract import Mount, SandboxUnavailable, Service, Site
from sandbox.guest import frames
from sandbox.guest.limits import MIB, Limits
from tests.installation import eventually
from tests.sandbox.contract.support import is_alive_on_host, python

COUNTER = """
import socket
server, count = socket.create_server(("127.0.0.1", 8100)), 0
while True:
    with server.accept()[0] as client:
        if client.recv(9):
            count += int(open("/case/step").read())
            client.sendall(b"%d" % count)
"""
COUNT = "exec 3<>/dev/tcp/127.0.0.1/8100; echo >&3; cat <&3"


@pytest.fixture
def start(backend, folder):
    started = []

    def make(**fields):
        folders = [folder(name).root for name in ("control", "recordings", "workspace", "copy")]
        started.append(Supervisor(backend, Site(*folders, **fields)))
        return started[-1]

    yield make
    for supervisor in started:
        supervisor.stop()


def shell(supervisor, script, **options):
    return supervisor.execute(["bash", "-c", script], **options)


def type_until(terminal, line, wanted):
    terminal.send(frames.frame(frames.INPUT, line))
    printed = b""
    while wanted not in printed:
        printed += terminal.receive()[1]
    return printed


def test_commands_that_start_together_share_one_service_that_they_cannot_read(start, folder):
    case = folder("case")
    case.write("step", b"2")
    services = (Service("counter", 8100, python(COUNTER, mounts=(Mount(case.root, "/case"),))),)
    with ThreadPoolExecutor() as pool:
        clients = [start(services=services) for _ in range(3)]
        counts = pool.map(lambda client: shell(client, COUNT).stdout, clients)
    assert sorted(counts) == [b"2", b"4", b"6"]
    assert (
        shell(clients[0], "ls -d /case /srv; grep -l create_serve[r] /proc/*/cmdline").stdout == b""
    )


def test_a_service_that_does_not_start_is_named(start):
    with pytest.raises(SandboxUnavailable, match="'tides' did not listen"):
        shell(start(services=(Service("tides", 8100, python("1 / 0")),)), "true")


def test_a_command_is_stopped_at_its_limits_and_the_next_one_runs(start):
    supervisor = start()
    assert shell(supervisor, "sleep 987.2 & sleep 99", seconds=0.5).limit == "time"
    eventually(lambda: not is_alive_on_host("987.2"), 5)
    flood = shell(supervisor, "yes", output=1000)
    assert (flood.limit, len(flood.stdout)) == ("output", 1000)
    assert shell(supervisor, "cat", stdin=[b"a", b"b"]).stdout == b"ab"


def test_a_shell_can_be_interrupted_though_the_server_was_started_in_the_background(start):
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        done = shell(start(), "kill -INT $$; echo deaf")
    finally:
        signal.signal(signal.SIGINT, before)
    assert done.stdout == b""


def test_a_shell_sees_neither_its_supervisor_nor_its_neighbours(start):
    supervisor = start()
    with supervisor.attach("1", actor="learner", size=(80, 24)) as terminal:
        type_until(terminal, b"echo $((6 * 7))x; sleep 987.3\n", b"42x")
        eventually(lambda: is_alive_on_host("987.3"))
        seen = shell(supervisor, "cat /proc/[0-9]*/cmdline").stdout
    assert b"cmdline" in seen and b"987.3" not in seen and b"guest.supervisor" not in seen


def test_a_terminal_has_a_size_job_control_and_a_recording(start, tmp_path):
    supervisor = start()
    with supervisor.attach("1", actor="learner", size=(91, 17)) as terminal:
        type_until(terminal, b"stty size\n", b"17 91")
        terminal.send(frames.message(size=(100, 30)))
        type_until(terminal, b"sh -c 'stty size; exec sleep 99'\n", b"30 100")
        type_until(terminal, b"\x1a", b"Stopped")
    assert supervisor.terminals() == ["1"]
    supervisor.close_terminal("1")
    eventually(lambda: not supervisor.terminals())
    (recording,) = (tmp_path / "recordings").iterdir()
    header, *events = map(json.loads, recording.read_text().splitlines())
    assert (header["version"], header["width"]) == (2, 91)
    assert "Stopped" in "".join(data for _, kind, data in events if kind == "o")


def test_each_actor_s_requests_carry_their_name(start, folder):
    folder("workspace").write("ask", (PROGRAMS / "ask.py").read_bytes(), executable=True)
    supervisor = start()
    with supervisor.answering(lambda request: (0, f"{request.actor} {request.argv}")):
        for actor in ("learner", "agent"):
            said = shell(supervisor, "./ask 'a b'", actor=actor).stdout.decode()
            assert said == f"{actor} ['ask', 'a b']\n"
        assert shell(supervisor, "./ask a").status == 1


def test_the_watchdog_stops_the_largest_program(start):
    supervisor = start(limits=Limits(total_memory=150 * MIB))
    hog = "python3 -c \"import time; held = b'x' * (200 << 20); time.sleep(60)\"; echo $?"
    result = shell(supervisor, hog)
    assert result.stdout == b"137\n" and b"150 MiB of memory" in result.stderr


def test_a_full_workspace_stops_its_writers_and_can_be_cleared(start):
    supervisor = start(limits=Limits(total_disk=8 * MIB))
    filling = shell(supervisor, "for n in 1 2 3; do head -c 5M /dev/zero > $n; done; sleep 60")
    assert filling.limit == "disk" and b"over its limit" in filling.stderr
    assert not shell(supervisor, "echo more > more").succeeded
    assert shell(supervisor, "rm -f 1 2 3").succeeded
    assert shell(supervisor, "echo more > more").succeeded


def test_an_idle_supervisor_leaves_and_comes_back_on_demand(start, tmp_path):
    supervisor = start(idle_seconds=1)
    shell(supervisor, "echo kept > file")
    eventually(lambda: not is_running(tmp_path / "control"))
    assert shell(supervisor, "cat file").stdout == b"kept\n"
