"""Delivered code, started by case code."""

import pytest

from sandbox.contract import DELIVERED_LIMITS, Mount
from sandbox.guest import layout
from tests.sandbox.contract.support import FORK_UNTIL_REFUSED, python


@pytest.fixture
def deliver(backend, folder):
    case, workspace = folder("case"), folder("workspace")
    case.write("answers", b"42")
    workspace.write("data/history", b"old")

    def run(code, before="", timeout=60):
        grader = (
            f"import subprocess\n{before}\n"
            f"subprocess.run([{layout.DELIVERED_PYTHON!r}, '-c', {code!r}], timeout={timeout})"
        )
        mounts = (Mount(case.root, "/case"), Mount(workspace.root, layout.WORKSPACE, writable=True))
        env = {"FDEGYM_VARIANT": "hidden", "PLAIN": "shared"}
        limits = {"output": 4 * DELIVERED_LIMITS.output}
        return backend.run(python(grader, limits, mounts=mounts, env=env, read_only=("data",)))

    return run


def test_it_shares_the_loopback_the_scratch_folder_and_the_workspace(deliver):
    before = (
        "import socket; server = socket.create_server(('127.0.0.1', 8100))\n"
        "print('sample', file=open('/tmp/input', 'w'), flush=True)"
    )
    code = (
        "import os, socket; socket.create_connection(('127.0.0.1', 8100))\n"
        "open('/workspace/new', 'w')\n"
        "print(open('/tmp/input').read().strip(), os.environ['PLAIN'])"
    )
    result = deliver(code, before)
    assert result.stdout == b"sample shared\n"
    assert [(run.status, run.flooded, run.left_children) for run in result.delivered] == [
        (0, False, False)
    ]


def test_it_sees_neither_the_case_nor_the_grader(deliver):
    code = (
        "import glob, os\n"
        "seen = b''.join(open(path, 'rb').read() for path in glob.glob('/proc/[0-9]*/environ')\n"
        "                if os.access(path, os.R_OK))\n"
        "print(os.path.exists('/case'), b'hidden' in seen, b'shared' in seen)"
    )
    assert deliver(code).stdout == b"False False True\n"


def test_it_cannot_write_to_a_read_only_folder(deliver):
    assert b"Read-only file system" in deliver("open('/workspace/data/history', 'w')").stderr


def test_it_cannot_make_a_sandbox_of_its_own(deliver):
    code = "import ctypes; print(ctypes.CDLL(None).unshare(0x10000000))"
    assert deliver(code).stdout == b"-1\n"


def test_a_crash_a_hang_a_flood_and_stray_children_are_each_noted(deliver):
    assert deliver("raise SystemExit(3)").delivered[0].status == 3
    assert deliver("import time; time.sleep(99)", timeout=3).delivered[0].status is None
    assert deliver("while True: print('x' * 9999)").delivered[0].flooded
    forking = deliver(FORK_UNTIL_REFUSED)
    assert forking.delivered[0].left_children
    assert int(forking.stdout) < DELIVERED_LIMITS.processes
