"""The bars that every bundled scenario meets.

Grading everything takes too long for each commit, so this grades each original's walkthrough, its
transcription and one other strategy. FDEGYM_TEST_LIBRARY=all adds variants, draws and seeds.
"""

import os
import random
import re

import pytest
from django.conf import settings

from cases import world
from cases.format import Task
from cases.giveaways import check_giveaways
from cases.strategies import REFERENCE, strategies
from cases.trial import Trial
from tests.library.support import Conversation, from_draw_py, graded, side_by_side, uplift
from tests.support import library_case

FOLDERS = sorted(path.parent.name for path in settings.CASE_LIBRARY.glob("*/catalog.toml"))
SCENARIOS = [name for name in FOLDERS if name != "first_day"]
TRANSCRIPTION = "solutions/transcribe_the_facts.py"
THOROUGH = os.environ.get("FDEGYM_TEST_LIBRARY") == "all"
thorough = pytest.mark.skipif(not THOROUGH, reason="Slow: set FDEGYM_TEST_LIBRARY=all to run it.")
# The bank misses the bar of 0.05, as docs/library.md says. This keeps it from getting worse.
SPREAD = {"bank_scam_holds": 0.12}


@pytest.fixture(scope="module", params=SCENARIOS)
def case(request):
    return library_case(request.param)


@pytest.fixture
def rng(case, request):
    return random.Random(f"{case.id} {request.function.__name__}")


def of_kind(task, *kinds):
    return [each for each in strategies(task) if each.kind in kinds]


def test_it_has_every_part(case):
    assert len(case.variants) == 5
    assert len({parameters["angle"] for parameters in case.variants.values()}) >= 3
    assert list(case.levels) == ["L0", "L1", "L2", "L3"]
    assert all(map(case.has, ("pilot.py", "draw.py", "debrief.md", TRANSCRIPTION)))
    assert len(of_kind(case.task(), "shortcut", "bypass")) >= 14
    assert of_kind(case.task(), "alternate")
    assert "Model-written fiction" in case.catalog.provenance
    assert case.catalog.start_check


def test_each_key_fact_has_a_label_and_an_ablation(case):
    facts = set(case.truth.key_stakeholder_facts)
    without = case.task().walkthrough.without
    ablated = {
        fact for each in of_kind(case.task(), "ablation") for fact in without.get(each.name, ())
    }
    assert 4 <= len(facts) <= 7
    assert facts <= ablated
    assert facts <= case.truth.fact_labels.keys()


def test_the_cast_is_fully_scripted(case):
    everyone = case.task().script.people
    people = [person for person in everyone if not person.off_limits]
    assert 6 <= len(everyone) <= 8
    assert sum(len(person.topics) for person in people) >= 30
    for person in people:
        assert person.not_about
        assert all(len(set(topic.examples)) >= 12 for topic in person.topics), person.id
    for line in ("fallback", "rephrase", "greeting", "welcome"):
        assert len({getattr(person, line) for person in people} - {None, ""}) == len(people)


def test_everyone_describes_their_work(case):
    task = case.task()
    for person in task.script.people:
        if not person.off_limits:
            entry = Conversation(task).ask(person.id, "Walk me through your work.")
            assert entry.topics == ("work",), person.id


def test_a_dozen_questions_are_affordable_and_asking_everything_is_not(case):
    costs = [person.cost for person in case.task().script.people for _ in person.topics]
    assert 12 * sum(costs) / len(costs) == pytest.approx(0.15, abs=0.02)
    assert sum(costs) > 0.3


def test_the_workspace_has_papers_and_a_long_history_and_gives_nothing_away(case):
    root = world.built_world(case.task()).root
    papers = [path for path in (root / "docs").rglob("*") if path.is_file()]
    tables = [path for path in (root / "data").rglob("*") if path.suffix in (".csv", ".jsonl")]
    assert 8 <= len(papers) <= 15
    assert sum(path.read_bytes().count(b"\n") for path in tables) > 2000
    checks, notes = check_giveaways(case.task())
    assert [check for check in checks if not check.passed] == []
    assert notes == []


def test_the_walkthrough_and_the_reference_resolve_it(case):
    tasks = map(case.task, case.variants) if THOROUGH else [case.task()]
    for outcome in side_by_side(Trial.play_walkthrough, map(Trial, tasks)):
        assert outcome.passed, outcome.detail
        assert outcome.uplift >= 0.95
        assert 0.05 <= round(outcome.uplift - outcome.net, 4) <= 0.12


def test_the_transcription_and_another_strategy_meet_their_bars(case, rng):
    task = case.task()
    others = [each for each in strategies(task) if each.name not in (REFERENCE, TRANSCRIPTION)]
    other = rng.choice(others)
    transcribed, sampled = side_by_side(graded, [task] * 2, [TRANSCRIPTION, other.name])
    assert transcribed["uplift"] <= 0.7
    assert other.bar.accepts(sampled["uplift"]), other.name


@thorough
def test_one_variant_s_reference_does_not_resolve_another(case, rng):
    task, author = map(case.task, rng.sample(list(case.variants), 2))
    assert uplift(task, REFERENCE, author) < 0.8


def test_the_public_variants_are_those_that_draw_py_writes(case):
    assert from_draw_py(case, "draw.public_variants()") == case.variants


@thorough
def test_a_drawn_variant_can_be_solved_from_its_records_but_not_from_the_original(case):
    drawn = from_draw_py(case, "[draw.draw(random.Random(seed)) for seed in range(20)]")
    expected = case.task().parameters.keys() - {"right_here"}
    assert all(parameters.keys() - {"right_here"} == expected for parameters in drawn)
    task = Task(case, "drawn", drawn[0])
    alternate = of_kind(task, "alternate")[0].name
    own, borrowed = side_by_side(uplift, [task] * 2, [alternate, REFERENCE], [task, case.task()])
    assert own >= 0.9
    assert borrowed < 0.8


@thorough
def test_a_score_hardly_moves_with_the_traffic_seed(case):
    tasks = [Task(case, "base", {**case.task().parameters, "seed": seed}) for seed in (1, 2)]
    scores = side_by_side(uplift, tasks, [TRANSCRIPTION] * 2)
    scores.append(graded(case.task(), TRANSCRIPTION)["uplift"])
    assert max(scores) - min(scores) < SPREAD.get(case.id, 0.05)


def test_no_text_that_a_learner_reads_has_a_gap_left_in_it(case):
    for task in map(case.task, case.variants):
        texts = [task.debrief, *map(task.brief, case.levels), *task.fact_labels.values()]
        assert not re.search(r"\{\{|\bNone\b[.,]|\['", "\n".join(texts)), task.variant
