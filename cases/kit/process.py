"""One run of delivered code, which may crash, hang, flood its output or leave children."""

from __future__ import annotations

import json
import math
import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

CHUNK = 65536
DETAIL_BYTES = 2000
POLL_SECONDS = 0.05


class DeliveryFailed(Exception):
    """Finishes the sentence "The job ...", and never holds anything that the code printed.

    `detail` is the end of what the code printed as errors. In a grading it may hold held-out
    data, so keep it out of the result.
    """

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


def parse_json(text: str | bytes) -> Any:
    """Raises ValueError for all that would trip a grader: NaN, vast numbers, endless nesting."""

    def finite(number: str) -> str:
        if not math.isfinite(float(number)):
            raise ValueError("expected a finite number")
        return number

    try:
        return json.loads(
            text,
            parse_constant=finite,
            parse_float=lambda number: float(finite(number)),
            parse_int=lambda number: int(finite(number)),
        )
    except RecursionError:
        raise ValueError("expected less deeply nested data") from None


class Process:
    """`python ARGS` through `sys.executable`, which the platform points at a second sandbox."""

    def __init__(self, args: Sequence[str | Path], cwd: Path, max_bytes: int) -> None:
        pipe = subprocess.PIPE
        try:
            self._child = subprocess.Popen(
                [sys.executable, *args],
                cwd=cwd,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
            )
        except OSError as error:
            if str(error.filename) != str(cwd):
                raise
            raise DeliveryFailed("was not where it should be") from None
        assert self._child.stdin and self._child.stdout and self._child.stderr
        self._in, self._out, self._err = self._child.stdin, self._child.stdout, self._child.stderr
        os.set_blocking(self._in.fileno(), False)
        self._selector = selectors.PollSelector()
        for stream in (self._out, self._err):
            self._selector.register(stream, selectors.EVENT_READ)
        self._max_bytes = max_bytes
        self._unsent, self._output, self._errors = memoryview(b""), bytearray(), b""
        self._last_input = False

    def failure(self, message: str) -> DeliveryFailed:
        return DeliveryFailed(message, self._errors.decode(errors="replace"))

    def send(self, data: bytes, *, last: bool = False) -> None:
        """Written while waiting for output, since the code may never read it."""
        if not self._unsent:
            self._selector.register(self._in, selectors.EVENT_WRITE)
        self._unsent, self._last_input = memoryview(bytes(self._unsent) + data), last

    def line(self, deadline: float) -> bytes:
        """The next line of output. Raises TimeoutError or DeliveryFailed."""
        while b"\n" not in self._output:
            if not self._step(deadline):
                raise self.failure("stopped with an error")
        line, _, self._output = self._output.partition(b"\n")
        return bytes(line)

    def rest(self, deadline: float) -> bytes:
        """All output up to a clean exit. Raises TimeoutError or DeliveryFailed."""
        while self._step(deadline):
            pass
        if self._child.returncode:
            raise self.failure("stopped with an error")
        return bytes(self._output)

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._selector.close()
        for stream in (self._in, self._out, self._err):
            stream.close()
        self._child.wait()

    def _step(self, deadline: float) -> bool:
        """Move some bytes. False once it has ended, even if a child still holds its pipes."""
        left = deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        ended = self._child.poll() is not None
        wait = POLL_SECONDS if self._selector.get_map() else 0.001
        ready = self._selector.select(0 if ended else min(left, wait))
        for key, _ in ready:
            if key.fileobj is self._in:
                self._write()
            elif not (chunk := os.read(key.fd, CHUNK)):
                self._selector.unregister(key.fileobj)
            elif key.fileobj is self._err:
                self._errors = (self._errors + chunk)[-DETAIL_BYTES:]
            else:
                self._output += chunk
                if len(self._output) > self._max_bytes:
                    raise self.failure("printed far more output than its input could account for")
        return bool(ready) or not ended

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._in.fileno(), self._unsent[:CHUNK]) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent = memoryview(b"")
        if not self._unsent:
            self._selector.unregister(self._in)
            if self._last_input:
                self._in.close()
