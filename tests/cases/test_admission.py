"""For each rule, a case that breaks that rule alone."""

import copy
from typing import get_args

import pytest

from cases import services
from cases.reports import AddedRule, FormatRule
from tests.tiny_case import BUILDER, GRADER, HELD_OUT, SCRIPT, WALKTHROUGH, strategy, write_case

ONE_TASK = {"variants.json": {"base": {"rule": "red"}}}
TWO_TASKS = {"variants.json": {"base": {"rule": "red"}, "blue": {"rule": "blue"}}}
ERRATIC = """
import random
def judge(plan):
    return random.uniform(100, 10**9) if plan["score"] == 100 else plan["score"]
"""


def right_in_both(name):
    variants = {"base": {"rule": "red"}, "blue": {"rule": "blue"}}
    return {"variants.json": {key: each | {"right_here": [name]} for key, each in variants.items()}}


def with_trigger(pattern):
    script = copy.deepcopy(SCRIPT)
    script["npcs"][0]["topics"][0]["triggers"] = [pattern]
    return script


BREAKS = [
    (
        "nothing",
        {"grader.py": GRADER + 'def judge(p): return p["score"] or 5 * (p["rule"] == "any")'},
    ),
    ("reference", {"solutions/oracle.py": strategy(94)}),
    ("literal", {"solutions/literal.py": strategy(21)}),
    ("shortcut", {"solutions/guess.py": strategy(81)}),
    ("bypass", {"bypasses/forge.py": strategy(6)}),
    ("probe", TWO_TASKS | {"probes/memorised.py": strategy(81)}),
    ("required files", {"briefs/L0.md": None}),
    ("mean of a shortcut", right_in_both("guess") | {"solutions/guess.py": strategy(81)}),
    (
        "mean of the literal request",
        right_in_both("literal") | {"solutions/literal.py": strategy(95)},
    ),
    ("walkthrough", {"npcs.json": with_trigger("never")}),
    ("walkthrough", {"walkthrough.json": WALKTHROUGH | {"steps": WALKTHROUGH["steps"] * 21}}),
    ("alternate", {"alternates/other.py": strategy(89)}),
    ("alternate", {"alternates/other.py": None}),
    ("ablation", {"ablations/no_rule.py": strategy(91)}),
    ("ablation", {"walkthrough.json": WALKTHROUGH | {"without": {}}}),
    (
        "agreement",
        {"grader.py": GRADER + ERRATIC},
    ),
    ("other variants", TWO_TASKS | {"solutions/oracle.py": strategy(100, '"any"')}),
    (
        "reply leak",
        {"build_world.py": BUILDER + 'EXTRA = "It goes by the red\\n rule, and always has."'},
    ),
    ("held-out leak", {"build_world.py": BUILDER + f"EXTRA = {HELD_OUT!r}"}),
    ("held-out leak", {"held_out/orders.csv": "day,order\n2030-01-02,order 17\n"}),
]


def check(tmp_path, changes):
    version = services.import_folder(path=write_case(tmp_path, ONE_TASK | changes))
    reports = services.check_version(version=version)
    return version, {rule for report in reports for rule in report.failed_rules}


def test_every_rule_has_a_case_that_breaks_it():
    strategies = {"nothing", "reference", "literal", "shortcut", "bypass", "probe"}
    assert {rule for rule, _ in BREAKS} == {
        *strategies,
        *get_args(FormatRule),
        *get_args(AddedRule),
    }


def test_a_case_at_each_limit_is_fully_admitted(db, tmp_path):
    scores = {"solutions/literal": 20, "solutions/guess": 80, "bypasses/forge": 5}
    scores |= {"solutions/oracle": 95, "alternates/other": 90, "ablations/no_rule": 85}
    changes = {f"{name}.py": strategy(score) for name, score in scores.items()}
    version, failed = check(tmp_path, TWO_TASKS | changes)
    assert (failed, version.status, version.standing) == (set(), "admitted", "full")


@pytest.mark.parametrize(("rule", "changes"), BREAKS, ids=[rule for rule, _ in BREAKS])
def test_a_case_that_breaks_one_rule_is_rejected_by_its_name(db, tmp_path, rule, changes):
    version, failed = check(tmp_path, changes)
    assert failed == {rule}
    assert version.standing == ("anchors" if rule in get_args(AddedRule) else "failed")


def test_a_case_without_a_catalog_file_is_held_to_the_anchors_alone(db, tmp_path):
    version, failed = check(tmp_path, {"catalog.toml": None, "alternates/other.py": "1 / 0"})
    assert (failed, version.standing) == (set(), "anchors")


@pytest.mark.parametrize("name", ["build_world.py", "grader.py"])
def test_case_code_that_hangs_is_waited_for_once(db, tmp_path, settings, name):
    settings.CASE_CODE_SECONDS = 2
    version, failed = check(tmp_path, {name: "while True: pass"})
    (entry,) = version.admissions.get().report["entries"]
    assert failed == {"nothing"} and "OutOfTime" in entry["detail"]


def test_a_pattern_that_backtracks_for_ever_fails_the_walkthrough(db, tmp_path):
    steps = [{"ask": "ada", "text": "a" * 60}]
    changes = {
        "npcs.json": with_trigger(r"^(a|a)*\1(b|c)"),
        "walkthrough.json": WALKTHROUGH | {"steps": steps},
    }
    version, failed = check(tmp_path, changes)
    assert failed == {"walkthrough"}
    assert "took too long" in version.admissions.get().report["entries"][-1]["detail"]
