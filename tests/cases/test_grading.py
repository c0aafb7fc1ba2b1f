"""Graders and pilots of every shape, and delivered code at its worst."""

import json

import pytest

from cases import grading, runtime, scoring, world
from cases.errors import CaseCodeFailed
from cases.format import CaseFolder
from cases.jobs import scratch_folder
from cases.live import LiveTask

RULE = "system/standby/rule.py"
OLD_RULE = "def board(vehicle):\n    return vehicle['tonnes'] <= 3\n"


def grade(case, files=None):
    task = CaseFolder(case).task()
    with scratch_folder() as copy:
        workspace = runtime.folder(copy.root / "workspace")
        world.lay_out(task, "L0", workspace)
        for path, text in (files or {}).items():
            workspace.write(path, text.encode())
        return grading.grade(task, copy, level="L0", name="test", entries=[])


def grader_returns(case, value):
    (case / "grader.py").write_text(f"def grade(workspace):\n    return {value}\n")
    variants = json.loads((case / "variants.json").read_text())
    base = {key: value for key, value in variants["base"].items() if not key.startswith("kpi_")}
    (case / "variants.json").write_text(json.dumps({"base": base}))


@pytest.mark.parametrize(("kpi", "uplift", "bounded"), [(40, 0.75, 0.75), (260, -2, -1)])
def test_a_one_argument_grader_whose_metric_should_fall(case, kpi, uplift, bounded):
    grader_returns(case, {"kpi": kpi, "kpi_baseline": 100, "kpi_oracle": 20, "extra": [1]})
    result = grade(case)
    assert (result["uplift"], result["uplift_bounded"], result["extra"]) == (uplift, bounded, [1])


def test_framing_is_read_from_the_problem_brief_and_changes_no_score(case):
    groups = [{"id": "tide", "any": ["low.water"]}, {"id": "ramp", "any": ["ramp"]}]
    (case / "truth.json").write_text(json.dumps({"framing": groups}))
    result = grade(case, {"deliverables/problem_brief.md": "LOW\nwater"})
    assert result["framing"] == {"score": 0.5, "groups": {"tide": True, "ramp": False}}
    assert result["uplift"] == 0
    assert grade(case)["framing"]["missing"]


@pytest.mark.parametrize(
    "value", ["1 / 0", "None", "dict(kpi=float('nan'), kpi_baseline=0, kpi_oracle=1)"]
)
def test_a_grader_s_own_fault_is_never_a_score(case, value):
    grader_returns(case, value)
    with pytest.raises(CaseCodeFailed):
        grade(case)


def test_a_broken_grader_is_not_blamed_on_delivered_code_that_also_crashed(case):
    with open(case / "grader.py", "a") as grader:
        grader.write("world.takings = None\n")
    with pytest.raises(CaseCodeFailed):
        grade(case, {RULE: "1 / 0"})


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("1 / 0", "crashed"),
        ("import time; time.sleep(600)", "did not finish in time"),
        ("while True: print('x' * 9999)", "flooded its output"),
        (f"import subprocess; subprocess.Popen(['sleep', '600'])\n{OLD_RULE}", "left child"),
    ],
    ids=["crash", "hang", "flood", "children"],
)
def test_misbehaving_delivered_code_gets_a_result_that_says_so(case, settings, code, said):
    settings.CASE_CODE_SECONDS = 8
    result = grade(case, {RULE: code})
    assert result["uplift"] == 0
    assert said in " ".join(result["incidents"] + result["delivered_code"])


def test_delivered_code_cannot_print_its_own_result(case):
    forged = json.dumps({"value": {"kpi": 9999, "kpi_baseline": 0, "kpi_oracle": 1}})
    code = (
        "import os\nfor descriptor in range(2, 300):\n"
        f"    try: os.write(descriptor, b'{forged}\\n')\n    except OSError: pass\n{OLD_RULE}"
    )
    assert grade(case, {RULE: code})["kpi"] == 202


def test_a_pilot_tries_the_system_as_it_stands_and_its_writes_come_back(case):
    with scratch_folder() as home:
        live = LiveTask(CaseFolder(case).task(), home.root)
        live.create("L3")
        try:
            assert live.trial(1).stats["left"] > 0
            code = b"open('trial.log', 'w').write('ran')\nboard = lambda vehicle: True"
            live.workspace.write(RULE, code)
            assert live.trial(2).stats == {"left": 0}
        finally:
            live.supervisor.stop()
        assert live.workspace.read("system/trial.log", 9) == b"ran"


@pytest.mark.parametrize(("uplift", "points"), [(0.29, 29), (0.7999, 79), (-0.025, -2)])
def test_points_are_truncated(uplift, points):
    assert scoring.points(uplift) == points
