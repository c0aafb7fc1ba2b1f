"""A customer's HTTP service: JSON in and out, with its state and its log on disk."""

from __future__ import annotations

import fcntl
import json
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote

from .process import parse_json


class Refusal(Exception):
    """Raised by a handler to answer `{"error": message}` and leave the state as it was."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Request(NamedTuple):
    mode: str
    state: dict[str, Any]
    query: dict[str, str]
    body: dict[str, Any]

    def field(self, name: str, kind: type | tuple[type, ...] = str) -> Any:
        """A value of the body, or a 400 for the caller."""
        value = self.body.get(name)
        if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
            raise Refusal(400, f"{name} is missing or of the wrong type")
        return value


Handler = Callable[..., object]
# Opening one twice would wait on its own lock for ever.
_open_states: set[str] = set()


class Service:
    """`first_state(mode)` gives the state that a new `dev` or `prod` instance begins with."""

    def __init__(self, first_state: Callable[[str], dict[str, Any]] = lambda mode: {}) -> None:
        self._first_state = first_state
        self._routes: list[tuple[str, re.Pattern[str], Handler]] = []

    def route(self, method: str, path: str) -> Callable[[Handler], Handler]:
        """The handler gets the request, and each `<name>` in the path as a keyword."""
        pattern = re.compile(re.sub(r"<(\w+)>", r"(?P<\1>[^/]+)", re.escape(path)))

        def add(handler: Handler) -> Handler:
            self._routes.append((method, pattern, handler))
            return handler

        return add

    def run(self) -> None:
        """Serve for ever, by the flags that the platform gives a service."""
        # Here, so that code that serves nothing does not wait for the HTTP modules to load.
        from .serving import read_flags, serve

        flags = read_flags()
        for folder in (flags.state_dir, flags.log.parent):
            folder.mkdir(parents=True, exist_ok=True)
        with _locked(flags.state_dir) as path:
            if not path.exists():
                _save(path, json.dumps(self._first_state(flags.mode)))

        def respond(method: str, target: str, data: bytes) -> tuple[int, str]:
            with _locked(flags.state_dir) as path:
                entry = self._answer(flags.mode, path, method, target, data)
                with flags.log.open("a", encoding="utf-8") as log:
                    log.write(json.dumps(entry) + "\n")
            return entry["status"], json.dumps(entry["reply"])

        serve(flags.port, respond)

    def _answer(
        self, mode: str, state_path: Path, method: str, target: str, data: bytes
    ) -> dict[str, Any]:
        path, _, query = target.partition("?")
        entry: dict[str, Any] = {"method": method, "path": path, "query": dict(parse_qsl(query))}
        try:
            entry["body"] = {}
            handler, names = self._find(method, path)
            entry["body"] = _read_body(data)
            with _changing(state_path) as state:
                reply = handler(
                    Request(mode, state, dict(entry["query"]), _read_body(data)), **names
                )
                return {**entry, "status": 200, "reply": json.loads(json.dumps(reply))}
        except Refusal as refusal:
            return {**entry, "status": refusal.status, "reply": {"error": str(refusal)}}
        except Exception:
            # Only the log gets the traceback, which would show the caller the case's code.
            reply = {"error": "internal error"}
            return {**entry, "status": 500, "reply": reply, "fault": traceback.format_exc()}

    def _find(self, method: str, path: str) -> tuple[Handler, dict[str, str]]:
        refusal = Refusal(404, "no such path")
        for allowed, pattern, handler in self._routes:
            if found := pattern.fullmatch(path):
                if allowed == method:
                    return handler, {key: unquote(part) for key, part in found.groupdict().items()}
                refusal = Refusal(405, "method not allowed")
        raise refusal


@contextmanager
def service_state(ctx: Mapping[str, Any], name: str) -> Iterator[dict[str, Any]]:
    """For a grader: the service's state, to read or change. Requests wait meanwhile."""
    if name in _open_states:
        raise RuntimeError(f"the state of {name!r} is already open")
    _open_states.add(name)
    try:
        with _locked(Path(ctx["services"][name]["state_dir"])) as path, _changing(path) as state:
            yield state
    finally:
        _open_states.remove(name)


def service_log(ctx: Mapping[str, Any], name: str) -> list[dict[str, Any]]:
    """For a grader: each request's `method`, `path`, `query`, `body`, `status` and `reply`."""
    log = Path(ctx["services"][name]["log"])
    # Whole lines only, in place of the lock, which the grader may already hold.
    return list(map(json.loads, log.read_bytes().split(b"\n")[:-1])) if log.exists() else []


def _read_body(data: bytes) -> dict[str, Any]:
    try:
        body = parse_json(data) if data else {}
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise Refusal(400, "expected a JSON object as the body")
    return body


@contextmanager
def _locked(folder: Path) -> Iterator[Path]:
    with (folder / "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder / "state.json"


@contextmanager
def _changing(path: Path) -> Iterator[dict[str, Any]]:
    before = path.read_text(encoding="utf-8")
    state = json.loads(before)
    yield state
    if (after := json.dumps(state)) != before:
        _save(path, after)


def _save(path: Path, text: str) -> None:
    # Whole or not at all: a service is stopped without warning when its attempt is idle.
    draft = path.with_suffix(".new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
