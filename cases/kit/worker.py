"""Delivered code item by item, in one long-lived process that never sees a later item."""

from __future__ import annotations

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from .process import DeliveryFailed, Process, parse_json

EXIT_SECONDS = 1
PROBLEMS = {"raised": "raised an error", "unreadable": "returned something that is not JSON data"}


class Worker:
    """Calls the functions of `module`, imported with `root` as the working folder.

    The module's memory lasts from call to call, so a conversation is just several calls. After
    a crash or a hang, the next call starts a new process. Once the restarts or the total time
    are used up, or if the module cannot be imported, every call fails at once.
    """

    def __init__(
        self,
        root: Path,
        module: str,
        *,
        call_seconds: float = 5,
        start_seconds: float = 15,
        total_seconds: float = 60,
        restarts: int = 3,
        max_bytes: int = 1_000_000,
    ) -> None:
        self._root, self._module, self._max_bytes = root, module, max_bytes
        self._call_seconds, self._start_seconds = call_seconds, start_seconds
        self._total_seconds = self._seconds_left = total_seconds
        self._restarts_left = restarts
        self._process: Process | None = None
        self._given_up: DeliveryFailed | None = None
        self._calls = 0

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def call(self, function: str, /, *args: object, **kwargs: object) -> Any:
        """What the function returned, by way of JSON. Raises DeliveryFailed."""
        if self._given_up:
            raise DeliveryFailed(str(self._given_up), self._given_up.detail)
        self._calls += 1
        line = json.dumps({"id": self._calls, "function": function, "args": args, "kwargs": kwargs})
        process = self._process or self._start()
        process.send(line.encode() + b"\n")
        reply = self._reply(process, self._calls, self._call_seconds)
        if "value" in reply:
            return reply["value"]
        problem = "raised" if "raised" in reply else "unreadable"
        raise DeliveryFailed(PROBLEMS[problem], str(reply.get(problem, "")))

    def close(self) -> None:
        """Give it a moment to save its files, then end it and its children."""
        process, self._process = self._process, None
        if process:
            try:
                with suppress(TimeoutError, DeliveryFailed):
                    process.send(b"", last=True)
                    process.rest(time.monotonic() + EXIT_SECONDS)
            finally:
                process.kill()

    def _start(self) -> Process:
        host = Path(__file__).with_name("worker_host.py").read_text(encoding="utf-8")
        try:
            process = Process(["-c", host, self._module], self._root, self._max_bytes)
            self._process = process
            self._reply(process, 0, self._start_seconds)
        except DeliveryFailed as failure:
            self._given_up = self._given_up or DeliveryFailed("did not start", failure.detail)
            raise DeliveryFailed(str(self._given_up), failure.detail) from None
        return process

    def _reply(self, process: Process, number: int, seconds: float) -> dict[str, Any]:
        began = time.monotonic()
        try:
            reply = parse_json(process.line(began + min(seconds, self._seconds_left)))
            if isinstance(reply, dict) and reply.get("id") == number:
                return reply
            failure = process.failure(PROBLEMS["unreadable"])
        except ValueError:
            failure = process.failure(PROBLEMS["unreadable"])
        except TimeoutError:
            failure = process.failure(f"did not answer within {seconds:g} seconds")
        except DeliveryFailed as error:
            failure = error
        finally:
            self._seconds_left -= time.monotonic() - began
        # A late answer must not pass for the next one, so the process goes.
        process.kill()
        self._process = None
        self._restarts_left -= 1
        if self._seconds_left <= 0:
            failure = process.failure(f"used up its {self._total_seconds:g} seconds in all")
        if self._seconds_left <= 0 or (number and self._restarts_left < 0):
            self._given_up = failure
        raise failure
