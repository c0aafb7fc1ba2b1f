"""The recorded plays of the conformance case, through the command line alone."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.installation import Installation
from tests.support import FERRY

EXPECTED = json.loads(FERRY.with_suffix(".expected.json").read_text())
VARIANTS = json.loads((FERRY / "variants.json").read_text())
LOG_LINES = """
import json
from attempts import selectors
from stakeholders.state import UNLOGGED
entries = selectors.conversation(attempt=selectors.attempt_for_operator(attempt_id={!r}))
print(json.dumps([entry.log_line() for entry in entries if entry.outcome not in UNLOGGED]))
"""


@pytest.fixture(scope="module")
def fdegym(tmp_path_factory):
    """No server runs."""
    with Installation(tmp_path_factory.mktemp("conformance")) as installation:
        yield installation


def take_step(fdegym, attempt, step):
    program, *words = step["argv"]
    done = fdegym.run("exec", attempt, "--", "python3", f"bin/{program}", *words, check=False)
    assert done.returncode == step["exit"], done
    rest = done.stdout
    for text in step["stdout_contains"]:
        assert text in rest, done
        rest = rest.partition(text)[2]
    assert not [text for text in step["stdout_lacks"] if text in done.stdout]


def apply_solution(play, workspace):
    variant = {"FDEGYM_VARIANT": play["variant"]}
    variant["FDEGYM_VARIANT_PARAMS"] = json.dumps(VARIANTS[play["variant"]])
    command = [sys.executable, "-B", FERRY / play["solution"], workspace]
    subprocess.run(command, env=os.environ | variant, check=True)


@pytest.mark.parametrize("play", EXPECTED["plays"], ids=lambda play: play["name"])
def test_a_play_gives_the_recorded_replies_and_score(fdegym, play):
    started = fdegym.json("start", FERRY, "--variant", play["variant"], "--level", play["level"])
    attempt, workspace, also = started["attempt"], Path(started["workspace"]), play["also"]
    task = (workspace / "TASK.md").read_text()
    assert [text for text in also["task_contains"] if text not in task] == []
    for step in play["steps"]:
        take_step(fdegym, attempt, step)
    if play["solution"]:
        apply_solution(play, workspace)

    result = fdegym.json("submit", attempt)
    found = {**result, **result["discovery"], "incidents": len(result["incidents"])}
    assert {key: found[key] for key in play["result"]} == play["result"]
    assert found["asked_by_person"] == also["asked_by_person"]
    lines = json.loads(fdegym.python(LOG_LINES.format(attempt)))
    for line, recorded in zip(lines, also["log"], strict=True):
        line["cost"] = round(line["cost"], 8)
        assert {key: line[key] for key in recorded} == recorded


def test_admission_gives_the_recorded_uplifts(fdegym):
    uplifts = {
        report["variant"]: {Path(each["name"]).stem: each["uplift"] for each in report["entries"]}
        for report in fdegym.json("cases", "check", FERRY)
    }
    recorded = EXPECTED["validate"]["variants"]
    assert uplifts == {variant: each["uplift"] for variant, each in recorded.items()}
