"""Call a function of a case: one JSON request a line in, one JSON reply a line out."""

import importlib.util
import inspect
import json
import os
import random
import signal
import socket
import subprocess
import sys
import time
import traceback
from types import FrameType, ModuleType
from typing import Any

CASE, WORKSPACE, DELIVERED_PYTHON = sys.argv[1:4]
MODULES = os.path.join(os.path.dirname(__file__), "modules")
REAL_PYTHON = sys.executable
SERVICE_START_SECONDS = 15
services: list["subprocess.Popen[bytes]"] = []


class OutOfTime(BaseException):
    """Not an Exception, so that a case's own handlers let it through."""


def out_of_time(number: int, frame: FrameType | None) -> None:
    raise OutOfTime


def load(name: str) -> ModuleType:
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, f"{CASE}/{name}.py")
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def start_service(service: dict[str, Any]) -> None:
    process = subprocess.Popen(
        [REAL_PYTHON, *service["arguments"]], env={**os.environ, "PYTHONPATH": f"{CASE}:{MODULES}"}
    )
    services.append(process)
    deadline = time.monotonic() + SERVICE_START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", service["port"])) == 0:
                return
        time.sleep(0.01)
    raise RuntimeError(f"service {service['name']!r} did not start listening")


def build(request: dict[str, Any]) -> None:
    load("build_world").build(WORKSPACE)


def grade(request: dict[str, Any]) -> Any:
    for service in request["services"]:
        start_service(service)
    grader = load("grader").grade
    if request["llm"] or len(inspect.signature(grader).parameters) >= 2:
        return grader(WORKSPACE, {**request["context"], "facts": set(request["context"]["facts"])})
    return grader(WORKSPACE)


def pilot(request: dict[str, Any]) -> Any:
    if CASE not in sys.path:
        sys.path.insert(0, CASE)
    return load("pilot").run(WORKSPACE, request["day"])


def draw(request: dict[str, Any]) -> Any:
    return load("draw").draw(random.Random(request["seed"]))


def held_out(request: dict[str, Any]) -> list[str] | None:
    listing = getattr(load("grader"), "held_out", None)
    return listing and [str(item) for item in listing()]


ACTIONS = {action.__name__: action for action in (build, grade, pilot, draw, held_out)}


def plain(value: object) -> object:
    return sorted(value, key=str) if isinstance(value, set | frozenset) else str(value)


def answer(request: dict[str, Any]) -> str:
    action = ACTIONS[request["action"]]
    signal.signal(signal.SIGALRM, out_of_time)
    signal.alarm(request["seconds"])
    try:
        return json.dumps({"value": action(request)}, default=plain)
    except BaseException as error:
        return json.dumps(
            {
                "error": type(error).__name__,
                "timed_out": isinstance(error, OutOfTime | subprocess.TimeoutExpired),
                "detail": traceback.format_exc()[-4000:].replace(CASE + "/", ""),
            }
        )
    finally:
        signal.alarm(0)


def main() -> None:
    # Private copies: nothing that the case or delivered code prints can pass for a reply.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.executable = DELIVERED_PYTHON
    sys.path.append(MODULES)
    try:
        for line in requests:
            print(answer(json.loads(line)), file=replies, flush=True)
    finally:
        # If the platform died while this sandbox was starting, nothing else would end them.
        for service in services:
            service.kill()
    # Without waiting for threads that the case left running.
    os._exit(0)


if __name__ == "__main__":
    main()
