"""Replay a delivery: run the case's grader on a disposable copy, and score it."""

import json
from collections.abc import Sequence
from typing import Any

from cases import runtime, scoring, world
from cases.errors import CaseCodeFailed
from cases.format import Task
from cases.gateway import GatewayUnavailable
from cases.jobs import Jobs, scratch_folder
from sandbox.contract import DELIVERED_LIMITS, Result
from sandbox.folder import Folder, FolderError
from stakeholders.state import UNLOGGED, Entry

PROBLEM_BRIEF_BYTES = 1024 * 1024
# With one of these in an incident, a grader says that it could not do its work.
VOIDING = (
    "grade void",
    "grade again",
    "judge unreachable",
    "unjudged",
    "gateway unreachable",
    "gateway was unreachable",
)


def grade(
    task: Task,
    copy: Folder,
    *,
    level: str,
    name: str,
    entries: Sequence[Entry] | None,
    strategy: str | None = None,
) -> dict[str, Any]:
    """Grade ``copy``, which holds ``workspace/`` and perhaps ``run/``, and is used up.

    ``entries`` is None where there was no engagement, as in the format's own admission.
    Raises CaseCodeFailed if there is no result, and SandboxUnavailable, of which
    GatewayUnavailable is a kind.
    """
    if reason := runtime.unavailable_reason(needs_model=task.case.engagement.llm):
        raise GatewayUnavailable(f"{task.case.id} cannot be graded. {reason}")
    problem_brief = _problem_brief(copy)
    reply, run = _call_grader(task, copy, level, entries, strategy)
    failure = _failure_of_delivered_code(reply, run)
    if failure:
        reply = _as_if_untouched(task, level, failure)
    if "error" in reply:
        raise CaseCodeFailed(f"The case's grader failed ({reply['error']}).", reply["detail"])
    result = scoring.score(task, reply["value"], level=level, entries=entries or (), name=name)
    result["delivered_code"] = _remarks(run)
    if task.case.truth.framing is not None:
        result["framing"] = scoring.framing(task.case.truth.framing, problem_brief)
    return result


def _problem_brief(copy: Folder) -> str | None:
    try:
        text = copy.read("workspace/deliverables/problem_brief.md", PROBLEM_BRIEF_BYTES)
    except FolderError:
        return None
    return text.decode(errors="replace")


def _call_grader(
    task: Task, copy: Folder, level: str, entries: Sequence[Entry] | None, strategy: str | None
) -> tuple[dict[str, Any], Result]:
    workspace = runtime.folder(copy.root / "workspace").create()
    run = runtime.folder(copy.root / "run").create()
    jobs = Jobs(task)
    world.write_gateway_client(task, workspace)
    world.write_service_addresses(task, workspace)
    services = jobs.prepare_services("prod", run)
    logged = [entry for entry in entries or () if entry.outcome not in UNLOGGED]
    lines = "".join(json.dumps(entry.log_line()) + "\n" for entry in logged)
    run.write("logs/ask.jsonl", lines.encode())
    context = {
        "facts": sorted({fact for entry in logged for fact in entry.facts}),
        "run_dir": None if entries is None else jobs.run_path,
        "level": level,
        "judge_log": f"{jobs.run_path}/logs/judge.jsonl",
        "services": jobs.service_places("prod"),
        **({"reference_solution": strategy} if strategy else {}),
    }
    reply, ran = jobs.call(
        "grade",
        workspace.root,
        run.root,
        context=context,
        llm=task.case.engagement.llm,
        services=[
            {"name": service.name, "port": service.port, "arguments": service.job.argv[1:]}
            for service in services
        ],
    )
    _refuse_if_void(reply.get("value"))
    return reply, ran


def _refuse_if_void(returned: object) -> None:
    incidents = returned.get("incidents") if isinstance(returned, dict) else None
    for incident in map(str, incidents if isinstance(incidents, list) else ()):
        if phrase := next((phrase for phrase in VOIDING if phrase in incident.lower()), None):
            error = GatewayUnavailable(f"The grader asked to be run again ({phrase}).")
            # For operators only, as the rest may hold hidden data.
            error.add_note(incident[:4000])
            raise error


def _failure_of_delivered_code(reply: dict[str, Any], run: Result) -> str | None:
    """Why the grader fell over, if the sandbox saw the delivered code cause it."""
    if "error" not in reply or not run.delivered:
        return None
    unfinished = any(delivered.status is None for delivered in run.delivered)
    if any(delivered.flooded for delivered in run.delivered) or run.limit == "output":
        return "The delivered code flooded its output and was stopped."
    if unfinished and run.limit in ("memory", "disk"):
        return f"The delivered code went over the {run.limit} limit and was stopped."
    if unfinished and reply["timed_out"]:
        return "The delivered code did not finish in time and was stopped."
    if any(delivered.status for delivered in run.delivered):
        return "The delivered code crashed."
    return None


def _as_if_untouched(task: Task, level: str, incident: str) -> dict[str, Any]:
    """The customer falls back to their old system. Grading it also shows whether the grader
    and this machine were sound: if they were not, the error stands and nobody is scored."""
    with scratch_folder() as control:
        world.lay_out(task, level, runtime.folder(control.root / "workspace"))
        reply, _ = _call_grader(task, control, level, None, "do_nothing")
    if isinstance(reply.get("value"), dict):
        summary = "The delivery could not be replayed, so the untouched system ran in its place."
        reply["value"].update(incidents=[incident], summary=summary)
    return reply


def _remarks(run: Result) -> list[str]:
    """What the sandbox saw, for graders that do not say. None of it affects the score."""
    remarks = []
    for delivered in run.delivered:
        if delivered.flooded:
            limit = DELIVERED_LIMITS.output >> 20
            remarks.append(f"It flooded its output and was stopped at {limit} MiB.")
        elif delivered.status:
            # Not the status itself: the code could use it to carry held-out data out.
            remarks.append("It crashed or exited with an error.")
        if delivered.left_children:
            remarks.append("It left child processes running, which were ended.")
    return list(dict.fromkeys(remarks))
