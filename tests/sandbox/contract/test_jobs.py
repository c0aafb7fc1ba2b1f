"""Case code: what it is given, what it cannot reach, and its limits."""

import socket
from pathlib import Path

import pytest

from sandbox.contract import Job, Mount, SandboxUnavailable
from sandbox.guest.limits import MIB
from tests.installation import eventually
from tests.sandbox.contract.support import FORK_UNTIL_REFUSED, is_alive_on_host, python


def test_the_backend_passes_its_own_check(backend):
    assert backend.check() is None


def test_streams_status_and_environment_pass_through(backend, monkeypatch):
    monkeypatch.setenv("OUTSIDE", "secret")
    script = 'cat; echo "$GIVEN$OUTSIDE" >&2; grep -l secret /proc/*/environ; exit 9'
    result = backend.run(Job(("sh", "-c", script), env={"GIVEN": "é"}, stdin=b"\0\xff"))
    assert (result.status, result.stdout, result.limit) == (9, b"\0\xff", None)
    assert result.stderr.startswith("é\n".encode())


def test_a_signal_and_a_missing_program_are_results(backend):
    assert backend.run(python("import os; os.abort()")).status == 128 + 6
    assert backend.run(Job(("no-such-program",))).status == 127


def test_a_sandbox_that_cannot_be_made_is_an_exception(backend, tmp_path):
    with pytest.raises(SandboxUnavailable):
        backend.run(Job(("true",), mounts=(Mount(tmp_path / "missing", "/data"),)))


def test_only_a_writable_mount_can_be_written(backend, folder):
    fixed, open_ = folder("fixed"), folder("open")
    fixed.write("a", b"hello")
    mounts = (Mount(fixed.root, "/fixed"), Mount(open_.root, "/open", writable=True))
    result = backend.run(Job(("sh", "-c", "cp /fixed/a /open/b; rm /fixed/a"), mounts=mounts))
    assert b"Read-only" in result.stderr
    assert fixed.read("a", 9) == open_.read("b", 9) == b"hello"
    assert (open_.root / "b").stat().st_uid != 0


def test_it_has_no_privileges_and_sees_neither_the_platform_nor_its_packages(backend):
    code = (
        "import importlib.util, os, sqlite3; status = open('/proc/self/status').read()\n"
        "print(os.getuid() > 0, 'CapEff:\\t' + '0' * 16 in status, 'NoNewPrivs:\\t1' in status)\n"
        f"print(os.path.exists({str(Path(__file__).resolve())!r}))\n"
        "print(*map(importlib.util.find_spec, ['django', 'cases', 'pip']))"
    )
    assert backend.run(python(code)).stdout == b"True True True\nFalse\nNone None None\n"


def test_its_network_is_a_loopback_of_its_own(backend):
    with socket.create_server(("127.0.0.1", 0)) as host:
        code = (
            f"import socket; address = {host.getsockname()}\n"
            "print(socket.socket().connect_ex(address) != 0)\n"
            "own = socket.create_server(address); print(socket.socket().connect_ex(address))"
        )
        assert backend.run(python(code)).stdout == b"True\n0\n"


@pytest.mark.parametrize(
    ("code", "limits", "limit"),
    [
        ("while True: pass", {"seconds": 0.5}, "time"),
        ("while True: print('x' * 999)", {"output": MIB}, "output"),
        (
            "import os, time; os.fork(); os.fork(); held = b'x' * (60 << 20); time.sleep(60)",
            {"total_memory": 128 * MIB},
            "memory",
        ),
        (
            "import time\nfor n in range(30): open(f'/out/{n}', 'wb').write(bytes(1 << 20))\n"
            "time.sleep(60)",
            {"total_disk": 8 * MIB},
            "disk",
        ),
    ],
    ids=["time", "output", "memory", "disk"],
)
def test_a_limit_stops_the_job_and_is_named(backend, folder, code, limits, limit):
    mounts = (Mount(folder("out").root, "/out", writable=True),)
    result = backend.run(python(code, limits, mounts=mounts))
    assert (result.limit, result.succeeded) == (limit, False)
    assert len(result.stdout) <= MIB


@pytest.mark.parametrize(
    ("code", "limits", "said"),
    [
        ("bytearray(200 << 20)", {"process_memory": 100 * MIB}, b"MemoryError"),
        ("open('f', 'wb').write(bytes(2 << 20))", {"file_size": MIB}, b"File too large"),
        ("open('f', 'wb').write(bytes(2 << 20))", {"scratch_size": MIB}, b"No space left"),
    ],
    ids=["memory", "file", "scratch"],
)
def test_one_process_is_refused_more_than_its_share(backend, code, limits, said):
    assert said in backend.run(python(code, limits)).stderr


def test_processes_are_limited(backend):
    assert 10 < int(backend.run(python(FORK_UNTIL_REFUSED, {"processes": 20})).stdout) < 20


def test_nothing_outlives_the_job(backend):
    result = backend.run(Job(("sh", "-c", "setsid sleep 987.1 & sleep 0.2; echo done")))
    assert result.stdout == b"done\n"
    eventually(lambda: not is_alive_on_host("987.1"), 5)
