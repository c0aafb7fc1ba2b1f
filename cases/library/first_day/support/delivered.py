"""Running delivered code, which may crash, hang or flood its output."""

from __future__ import annotations

import contextlib
import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path


class DeliveryFailed(Exception):
    """Finishes the sentence "The job ...". It never holds anything that the code printed."""


def run_python(args: Sequence[str], *, cwd: Path, seconds: float, max_bytes: int) -> str:
    """Run `python ARGS` in isolation and return what it printed."""
    process = subprocess.Popen(
        [sys.executable, *args],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    deadline = time.monotonic() + seconds
    try:
        output = _read_all(process, deadline, max_bytes)
        status = process.wait(max(0.0, deadline - time.monotonic()))
    except (TimeoutError, subprocess.TimeoutExpired):
        raise DeliveryFailed(f"did not finish within {seconds:g} seconds") from None
    finally:
        # The whole group, since a child left behind would hold the pipe open.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.stdout.close()
        process.wait()
    if status:
        raise DeliveryFailed("stopped with an error")
    return output.decode("utf-8-sig", errors="replace")


def _read_all(process: subprocess.Popen[bytes], deadline: float, max_bytes: int) -> bytes:
    output = bytearray()
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while True:
            left = deadline - time.monotonic()
            if left <= 0 or not selector.select(left):
                raise TimeoutError
            chunk = os.read(process.stdout.fileno(), 65536)
            if not chunk:
                return bytes(output)
            output += chunk
            if len(output) > max_bytes:
                raise DeliveryFailed("printed far more output than its input could account for")
