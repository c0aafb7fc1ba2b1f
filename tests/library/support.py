"""Ways to talk to, read and grade a bundled case, through the real router and sandbox."""

import csv
import functools
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from cases import grading, runtime, world
from cases.jobs import Jobs, scratch_folder
from cases.live import LiveTask
from cases.trial import Trial
from stakeholders import engine
from stakeholders.state import State


def once_per_task(function):
    """A task holds a dict, so it cannot be a key itself."""
    results = {}

    @functools.wraps(function)
    def cached(task, *arguments):
        key = (task.case.id, task.variant, json.dumps(task.parameters), *arguments)
        if key not in results:
            results[key] = function(task, *arguments)
        return results[key]

    return cached


class Conversation:
    def __init__(self, task):
        self.state = State(task.script)

    def ask(self, person_id, text):
        person = engine.addressee(self.state, person_id, text)
        routing = engine.route(self.state, runtime.router_for(self.state.script), person, text)
        entry = engine.ask(self.state, person, text, routing, 0)
        self.state.apply(entry)
        return entry

    def wait(self, hours):
        self.state.apply(engine.wait(self.state, hours, 0))


@once_per_task
def after_walkthrough(task):
    trial = Trial(task)
    trial.earn_facts()
    return trial


@once_per_task
def graded(task, strategy):
    """The whole result, with the facts that admission gives this strategy."""
    return after_walkthrough(task).grade(strategy)


def uplift(task, strategy, author=None):
    """L0 comes with any approval, so the score is the code's alone."""
    with scratch_folder() as copy:
        workspace = runtime.folder(copy.root / "workspace")
        world.lay_out(task, "L0", workspace)
        Jobs(author or task).apply_strategy(strategy, workspace.root)
        return grading.grade(task, copy, level="L0", name="test", entries=[])["uplift"]


def trial_days(task, *strategies):
    """The pilot's feedback on successive days, each after a strategy, or after none for None."""
    with scratch_folder() as home:
        live, feedback = LiveTask(task, home.root), []
        live.create("L3")
        try:
            for day, strategy in enumerate(strategies, 1):
                if strategy:
                    Jobs(task).apply_strategy(strategy, live.workspace.root)
                feedback.append(live.trial(day).feedback)
        finally:
            live.supervisor.stop()
    return feedback


def side_by_side(function, *arguments):
    """The work is in sandboxes and the encoder, so threads keep both cores busy."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, *arguments))


def from_draw_py(case, expression):
    code = f"import draw, json, random; print(json.dumps({expression}))"
    command = [sys.executable, "-B", "-c", code]
    return json.loads(subprocess.check_output(command, cwd=case.path, timeout=60))


@once_per_task
def lines_of(task, path):
    return (world.built_world(task).root / path).read_text().splitlines()


def rows_of(task, path):
    return list(csv.DictReader(lines_of(task, path)))


def quoted(task, path, text):
    """The first line that holds ``text``, as the workbench quotes it."""
    lines = enumerate(lines_of(task, path), 1)
    number, line = next((number, line) for number, line in lines if text in line)
    return f"From {path}, lines {number}-{number}:\n> {line}"
