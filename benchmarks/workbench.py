"""Time the workbench on a real server, each figure beside a peer or baseline from the same run."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from websockets.sync.client import ClientConnection, connect

from cases.format import CaseFolder
from tests.browser.support import launch, sign_up, watched_page
from tests.installation import Installation, free_port
from tests.visitor import Visitor

CASE = CaseFolder(Path(__file__).resolve().parent.parent / "cases/library/drilling_downtime")
KEYSTROKES, STARTS, HAND_OVERS, CONVERSATIONS = 1000, 30, 10, 6
HAS_PROMPT = "() => document.querySelector('.xterm-rows')?.textContent.includes('$')"
HAS_SCORE = "() => document.querySelector('#score')"
GRADE = """
import sys, time
start = time.perf_counter()
import grader
grader.grade(sys.argv[1], {"facts": set(), "level": "L3", "run_dir": None, "services": {}})
print(time.perf_counter() - start)
"""
Pairs = list[tuple[float, float]]


def timed(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def report(name: str, baseline: str, pairs: Pairs) -> None:
    print(f"{name} ({len(pairs)} times)")
    for label, seconds in zip(("FDE-Gym", baseline), zip(*pairs, strict=True), strict=True):
        p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
        print(
            f"  p50 {1000 * statistics.median(seconds):8.2f} ms  p95 {1000 * p95:8.2f} ms  {label}"
        )


def drain(socket: ClientConnection, seconds: float) -> None:
    try:
        while True:
            socket.recv(seconds)
    except TimeoutError:
        return


def echo(visitor: Visitor) -> Pairs:
    def press(socket: ClientConnection, message: str | bytes) -> None:
        socket.send(message)
        socket.recv()

    port, pairs = free_port(), []
    command = [sys.executable, "-m", "benchmarks.terminado_server", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            address = f"127.0.0.1:{port}"
            with (
                visitor.start(CASE.id).terminal() as ours,
                connect(f"ws://{address}/", origin=f"http://{address}", proxy=None) as peer,
            ):
                drain(ours.socket, 1), drain(peer, 1)
                # A letter, then a backspace, so that the line never wraps.
                for key in "a\x7f" * (KEYSTROKES // 2):
                    first = timed(partial(press, ours.socket, key.encode()))
                    drain(ours.socket, 0.005)
                    second = timed(partial(press, peer, json.dumps(["stdin", key])))
                    drain(peer, 0.005)
                    pairs.append((first, second))
        finally:
            server.terminate()
    return pairs


def asking(visitor: Visitor) -> Pairs:
    """The walkthrough's questions, timed by the shell. The first conversation is a warm-up."""
    steps = [step for step in CASE.task().walkthrough.steps if step.ask and step.when]
    pairs = []
    for _ in range(CONVERSATIONS + 1):
        with visitor.start(CASE.id).terminal() as terminal:

            def in_shell(*words: str) -> float:
                line = f"TIMEFORMAT=%R; time {shlex.join(words)} > /dev/null"
                return float(terminal.run(line).split()[-1])

            for step in steps:
                asked = in_shell("bin/ask", step.ask, " ".join(step.text.split()))
                pairs.append((asked, in_shell("python3", "-c", "")))
    return pairs[len(steps) :]


def start(page: Page) -> float:
    page.goto(f"/cases/{CASE.id}/")
    return click_until(page, "#start-attempt", HAS_PROMPT)


def click_until(page: Page, button: str, condition: str) -> float:
    """By the browser's clock, so that driving it is not counted."""
    clicked = page.locator(button).evaluate("button => (button.click(), Date.now())")
    seen = page.wait_for_function(f"() => ({condition})() && Date.now()")
    return (seen.json_value() - clicked) / 1000


def starting(page: Page) -> Pairs:
    pairs = []
    for _ in range(STARTS + 1):
        fresh, address = start(page), page.url
        page.goto("/cases/")
        page.evaluate(
            "href => Object.assign(document.querySelector('a'), {href, id: 'go'})", address
        )
        pairs.append((fresh, click_until(page, "#go", HAS_PROMPT)))
    return pairs[1:]


def handing_over(page: Page, site: Installation) -> Pairs:
    variant = {"FDEGYM_VARIANT": "base", "FDEGYM_VARIANT_PARAMS": json.dumps(CASE.variants["base"])}
    # The imported copy, which has the kit.
    (imported,) = site.data.glob(f"cases/*/{CASE.id}")
    run = partial(subprocess.check_output, cwd=imported, env=os.environ | variant)
    pairs = []
    for _ in range(HAND_OVERS):
        start(page)
        workspace = site.data / "attempts" / page.url.split("/")[-2] / "workspace"
        run([sys.executable, "-B", "solutions/oracle.py", workspace])
        page.click("#hand-over")
        page.locator("#confirm-hand-over:enabled").wait_for()
        whole = click_until(page, "#confirm-hand-over", HAS_SCORE)
        pairs.append((whole, float(run([sys.executable, "-B", "-c", GRADE, workspace]))))
    return pairs


def main() -> None:
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.2f}")
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(folder, BUNDLED_CASES=CASE.id) as site,
    ):
        visitor = Visitor(site.serve())
        report("bin/ask", "an empty Python program in the same shell", asking(visitor))
        report("Keystroke echo", "terminado", echo(visitor))
        with sync_playwright() as playwright, watched_page(launch(playwright), site) as page:
            sign_up(page)
            report("Start to first prompt", "reopening a running attempt", starting(page))
            report("Hand-over to score", "the grader alone, unsandboxed", handing_over(page, site))


if __name__ == "__main__":
    main()
