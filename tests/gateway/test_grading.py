"""The gateway, ``llm`` and ``judge`` as a builder, a grader and admission meet them."""

import json
import textwrap

import pytest

from cases import admission, grading, runtime, world
from cases.errors import CaseError
from cases.format import CaseFolder
from cases.gateway import GatewayUnavailable
from cases.jobs import scratch_folder
from cases.live import LiveTask
from tests.gateway.support import SAY, set_engagement
from tests.inference.server import failure

ASKS = SAY + "name = say\n"


def grade(case, desk=None, change=lambda workspace: None):
    task = CaseFolder(case).task()
    with scratch_folder() as copy:
        workspace = runtime.folder(copy.root / "workspace")
        world.lay_out(task, "L3", workspace)
        if desk:
            workspace.write("system/desk.py", desk.encode())
        change(workspace)
        return grading.grade(task, copy, level="L3", name="test", entries=[])


def grader_does(case, code):
    """What ``code`` puts in ``result`` is added to the grader's."""
    (case / "grader.py").write_text(
        "import contextlib, json, judge, llm\n"
        "HI = [{'role': 'user', 'content': 'Hi'}]\n"
        "def grade(workspace, ctx):\n"
        "    log, result = ctx['judge_log'], dict(kpi=0, kpi_baseline=0, kpi_oracle=1)\n"
        f"{textwrap.indent(textwrap.dedent(code), '    ')}\n"
        "    return result\n"
    )


def test_admission_plays_the_walkthrough_and_grades_strategies(case, model):
    outcomes = admission.grade_strategies(CaseFolder(case).task(), ["reference", "literal"])
    assert [(each.kind, each.uplift) for each in outcomes] == [
        ("reference", 1),
        ("literal", 0),
        ("walkthrough", 1),
    ]


def test_the_client_and_its_address_are_written_afresh(case, model):
    def spoil(workspace):
        workspace.write("system/config/llm.json", b'{"url": "nowhere"}')
        workspace.delete("system/llm_client.py")
        workspace.make_folder("system/llm_client.py/inside")

    assert grade(case, ASKS, spoil)["uplift"] == 1


@pytest.mark.parametrize("cap", [{"prod_llm_calls": 1}, {"prod_llm_usd": 1e-7}])
def test_reaching_a_cap_is_scored_and_each_grading_has_fresh_ones(case, model, cap):
    set_engagement(case, **cap)
    for result in (grade(case, ASKS), grade(case, ASKS)):
        assert result["uplift"] == 0.5 and result["replies"][1].startswith("HTTP 429")


def test_delivered_code_cannot_reach_the_case_s_allowance(case, model):
    desk = (
        "import importlib.util, os\n"
        "seen = [os.path.exists('/run/outlets'), importlib.util.find_spec('llm')]\n"
        "name = lambda enquiry: str(seen + [key for key in os.environ if 'FDEGYM' in key])"
    )
    assert grade(case, desk)["replies"][0] == "[False, None]"


@pytest.mark.parametrize("status", [400, 401, 429, 500])
def test_an_outage_that_the_delivered_code_swallows_is_not_scored(case, model, status):
    model.otherwise = lambda request: failure(status)
    with pytest.raises(GatewayUnavailable, match=f"HTTP {status}"):
        grade(case, SAY + "name = lambda enquiry: say(enquiry) and ''")


def test_a_request_that_a_working_model_refuses_is_scored(case, model):
    model.replies = [failure(400, "Not that one.")]
    result = grade(case, ASKS)
    assert result["replies"] == ["HTTP 502: The model refused this request.", "watch"]
    assert result["uplift"] == 0.5


def test_a_grader_that_runs_out_of_its_allowance_has_not_graded(case, model, settings):
    settings.CASE_MODEL_CALLS = 1
    grader_does(case, "llm.chat(HI)\nwith contextlib.suppress(RuntimeError): llm.chat(HI)")
    with pytest.raises(GatewayUnavailable, match="allowance"):
        grade(case)


def test_an_incident_that_asks_for_another_grading_is_not_scored(case, model):
    grader_does(case, "result['incidents'] = ['Late', 'Item 7 (watch): Gateway UNREACHABLE']")
    with pytest.raises(GatewayUnavailable, match="run again") as caught:
        grade(case)
    assert "watch" not in str(caught.value)


def test_llm_reports_usage_and_reads_json(case, model):
    model.replies = ["Hello", 'Here: {"a": {"b": 1}}.', "No braces", " "]
    code = """
        result["chat"] = llm.chat(HI, model="huge", max_tokens=2000, log_path=log, tag="mine")
        result["parsed"] = [llm.chat_json(HI, log_path=log)[0] for _ in range(2)]
        result["spend"], result["default"] = llm.spend(log), llm.DEFAULT_MODEL
        try:
            llm.chat(HI)
        except RuntimeError as error:
            result["empty"] = str(error)
    """
    grader_does(case, code)
    result = grade(case)
    text, usage = result["chat"]
    assert text == "Hello" and usage.pop("ts") > 0 and usage.pop("usd") == pytest.approx(7.14e-7)
    assert usage == {"model": "small", "tag": "mine", "prompt_tokens": 11, "completion_tokens": 3}
    assert (model.requests[0]["model"], model.requests[0]["max_tokens"]) == ("small", 2000)
    assert result["parsed"] == [{"a": {"b": 1}}, {}]
    assert result["spend"] == {"calls": 3, "usd": pytest.approx(3 * 7.14e-7)}
    assert result["default"] == "small" and "empty" in result["empty"]


def test_the_judge_s_verdicts_are_kept_for_each_model(case, model, settings):
    # A grader may have a judge though the delivered system calls no model.
    set_engagement(case, llm=False)
    model.replies = [{"verdict": "maybe"}, '```json\n{"verdict": "Deferred", "why": "Hedged"}\n```']
    code = """
        replies = ["odd", "perhaps", " ", "watch", "watch", "x" * 4000 + "a", "x" * 4000 + "b"]
        result["said"] = [judge.judge("What?", "watch", reply, log) for reply in replies]
        result["calls"] = llm.spend(log)["calls"]
    """
    grader_does(case, code)
    first = grade(case)
    verdicts = [each["verdict"] for each in first["said"]]
    assert verdicts == ["deferred"] * 3 + ["correct"] * 2 + ["wrong"] * 2
    assert first["said"][1] == {"verdict": "deferred", "why": "Hedged"}
    assert first["calls"] == len(model.requests) == 4
    assert json.loads(model.requests[-1]["messages"][1]["content"])["reply"] == "x" * 4000
    # Only the unusable verdict is asked for again.
    assert grade(case)["calls"] == 1
    settings.MODEL_NAME = "another"
    assert grade(case)["calls"] == 4


def test_a_judge_that_says_nothing_has_not_judged(case, model):
    model.replies = [""]
    with pytest.raises(GatewayUnavailable, match="empty reply"):
        grade(case, "name = lambda enquiry: 'bag'")


def test_with_no_model_the_world_is_built_but_not_played_or_graded(case):
    task = CaseFolder(case).task()
    assert world.built_world(task).exists("system/llm_client.py")
    with scratch_folder() as home, pytest.raises(CaseError, match="none is set up"):
        LiveTask(task, home.root).create("L3")
    with pytest.raises(GatewayUnavailable, match="none is set up"):
        grade(case)


def test_a_builder_that_calls_the_model_needs_one_even_if_it_carries_on(case, model, settings):
    (case / "build_world.py").write_text(
        "import contextlib, llm\n"
        "def build(workspace):\n"
        "    with open(workspace + '/note', 'w') as note, contextlib.suppress(RuntimeError):\n"
        "        note.write(llm.chat([{'role': 'user', 'content': 'Hi'}])[0])\n"
    )
    task, settings.MODEL_NAME = CaseFolder(case).task(), ""
    with pytest.raises(GatewayUnavailable, match="none is set up"):
        world.built_world(task)
    settings.MODEL_NAME = "small"
    assert world.built_world(task).read("note", 9) == b"Hi"
