"""Play a task's walkthrough through the real router and the real pilot."""

import time

from cases import runtime
from cases.errors import CaseError
from cases.live import LiveTask
from cases.schemas import Step, Walkthrough
from stakeholders import engine
from stakeholders.state import Entry, State


def play(live: LiveTask, walkthrough: Walkthrough) -> list[Entry]:
    state, entries = State(live.task.script), []
    try:
        for index, step in enumerate(walkthrough.steps):
            try:
                entry = _take(live, state, step) if step.when else None
            except engine.NotUnderstood as error:
                raise CaseError(f"walkthrough.json: steps[{index}]: {error}") from None
            if entry:
                state.apply(entry)
                entries.append(entry)
    finally:
        live.supervisor.stop()
    return entries


def _take(live: LiveTask, state: State, step: Step) -> Entry | None:
    if step.ask:
        person = engine.addressee(state, step.ask, step.text)
        routing = engine.route(state, runtime.router_for(state.script), person, step.text)
        return engine.ask(state, person, step.text, routing, time.time())
    if step.wait:
        return engine.wait(state, engine.read_duration(step.wait), time.time())
    if step.inbox:
        return engine.read_inbox(state, time.time())
    if not (live.task.case.has("pilot.py") and state.trials_left):
        raise engine.NotUnderstood("expected a trial day to be available")
    return engine.trial(state, live.trial(state.trial_days + 1), time.time())
