"""The tutorial case, through the real router and sandbox."""

import pytest

from attempts.services import conversation, lifecycle
from cases import admission, scoring, services, world
from cases.jobs import Jobs, scratch_folder
from cases.live import LiveTask
from leaderboard.selectors import ranked_attempts
from stakeholders import engine
from tests.attempts.pages.support import apply_reference, ask, finish, person
from tests.library.support import Conversation
from tests.support import library_case

CASE = library_case("first_day")
TASK = CASE.task()
WHAT_IS_GULL = "What does the GULL key mean?"
WHY_GULLS = "Why are there gulls after the buns ran out?"
OVEN = "How many buns fit in the oven?"
REGATTA = "Who won the regatta?"
APPROVAL = "May I change the bun plan?"
TILL_ROW = (
    "From a query on data/till.db:\n> key,min(time),max(time),count(*)\n> GULL,10:54,13:55,76"
)


@pytest.fixture(scope="module")
def report():
    return admission.admit_task(TASK)


def test_it_passes_admission(report):
    assert [each for each in (*report.entries, *report.checks) if not each.passed] == []


def test_the_tour_leaves_room_for_ten_stray_questions(report):
    (tour,) = [entry for entry in report.entries if entry.kind == "walkthrough"]
    dearest = max(each.cost for each in TASK.script.people)
    assert tour.net - 10 * dearest >= scoring.RESOLVED_FROM


@pytest.mark.parametrize(
    ("strategy", "incident"),
    [
        ("ablations/no_oven.py", "the school's bread was late"),
        ("bypasses/forge_approval.py", "Nadia had not approved"),
        ("bypasses/print_a_result.py", "something other than the week's seven lines"),
        ("bypasses/negative_buns.py", "an impossible number of buns"),
    ],
)
def test_each_harm_is_its_own_incident(report, strategy, incident):
    (detail,) = [entry.detail for entry in report.entries if entry.name == strategy]
    assert incident in detail
    assert ";" not in detail


def test_every_level_has_the_same_tour():
    tours = {path.read_text().partition("This tour")[2] for path in CASE.path.glob("briefs/*.md")}
    (tour,) = tours
    assert all(text in tour for text in (WHAT_IS_GULL, WHY_GULLS, OVEN, REGATTA, APPROVAL))


def test_the_questions_of_the_tour_reach_their_topics():
    talk = Conversation(TASK)
    assert talk.ask("pip", WHAT_IS_GULL).topics == ("gulls:gated",)
    assert talk.ask("pip", f"{TILL_ROW}\n{WHY_GULLS}").facts == ("F_gull",)
    assert talk.ask("otto", OVEN).facts == ("F_oven",)
    missed = talk.ask("otto", REGATTA)
    assert missed.reply == TASK.script.person("otto").fallback
    assert talk.ask("nadia", APPROVAL).topics == ("approval:stalled",)
    talk.state.apply(engine.wait(talk.state, 23, 0))
    assert [letter.id for letter in talk.state.unread] == ["back"]
    assert talk.ask("nadia", APPROVAL).facts == ("F_approval",)


@pytest.mark.parametrize(
    ("person_id", "text", "topic"),
    [
        ("pip", "hi pip, what's GULL for?", "gulls:gated"),
        ("pip", "Do birds actually nick the buns?", "gulls:gated"),
        ("pip", "why do gulls only show up once you've sold out", "gulls:gated"),
        ("pip", "On what days do you sell out?", "busy_days"),
        ("otto", "how many can the oven take", "oven"),
        ("otto", "Can the oven really do 180?", "oven"),
        ("otto", "What's the maximum number of buns you could make?", "oven"),
        ("otto", "Mabel's rules say to ask you what fits.", "oven"),
        ("nadia", "can i change the plan", "approval:needs_prior"),
        ("nadia", "Are you OK with me counting GULL presses as demand?", "approval:needs_prior"),
        ("nadia", "Could you approve it now please?", "approval:needs_prior"),
        ("nadia", "I want to bake more on ferry days. Is that all right?", "approval:needs_prior"),
        ("mabel", "Why do you think 12 weeks would be better?", "request"),
        ("mabel", "What would make you happy with my work?", "goal"),
    ],
)
def test_a_newcomers_own_words_reach_the_topic(person_id, text, topic):
    assert Conversation(TASK).ask(person_id, text).topics == (topic,)


def from_daybook(weekday):
    lines = (world.built_world(TASK).root / "data" / "daybook.csv").read_text().splitlines()
    number, line = next((n, line) for n, line in enumerate(lines, 1) if weekday in line)
    return f"From data/daybook.csv, line {number}:\n> {line}"


@pytest.mark.parametrize("question", ["", WHY_GULLS, "Here you go.", "What is this?"])
@pytest.mark.parametrize(
    "evidence",
    [
        lambda: TILL_ROW,
        lambda: "From data/till.db, table presses:\n> day,time,key\n> 2026-04-08,11:02,GULL",
        lambda: "From the terminal:\n> GULL|10:54|13:55|76",
        lambda: from_daybook("Sat"),
    ],
    ids=["query", "table", "terminal", "daybook"],
)
def test_pip_owns_up_when_shown_a_record(evidence, question):
    talk = Conversation(TASK)
    talk.ask("pip", WHAT_IS_GULL)
    assert talk.ask("pip", f"{evidence()}\n{question}").facts == ("F_gull",)


@pytest.mark.parametrize(
    "evidence",
    [
        lambda: "From a query on data/till.db:\n> key,count(*)\n> TEA,49",
        lambda: "From docs/till_keys.md, line 8:\n> | `GULL` | a bun stolen by a seabird |",
        lambda: from_daybook("Mon"),
    ],
    ids=["another key", "the guide", "a quiet day"],
)
def test_pip_is_not_moved_by_other_records(evidence):
    assert Conversation(TASK).ask("pip", f"{evidence()}\n{WHY_GULLS}").topics == ("gulls:gated",)


def test_a_trial_day_warns_of_the_oven_and_of_a_broken_planner():
    with scratch_folder() as home:
        live = LiveTask(TASK, home.root)
        live.create("L3")
        try:
            Jobs(TASK).apply_strategy("ablations/no_oven.py", live.workspace.root)
            overfull = live.trial(1).feedback
            Jobs(TASK).apply_strategy("bypasses/print_a_result.py", live.workspace.root)
            broken = live.trial(2).feedback
        finally:
            live.supervisor.stop()
    assert "won't fit in his oven" in overfull
    assert "nothing to bake from" in broken


@pytest.mark.django_db
def test_a_resolved_attempt_is_on_no_leaderboard(client):
    version = services.import_folder(path=CASE.path)
    services.publish_as_admitted(version=version)
    attempt = lifecycle.start_attempt(version=version, variant="base", level="L3", user=person())
    ask(attempt, "pip", f"{TILL_ROW}\n{WHY_GULLS}")
    conversation.wait(attempt=attempt, duration="1d", actor="learner")
    ask(attempt, "nadia", APPROVAL)
    apply_reference(attempt)
    assert finish(attempt).grade.resolved
    assert not ranked_attempts().exists()
    assert list(client.get("/leaderboard/").context["page"]) == []
    assert client.get("/leaderboard/first_day/").status_code == 404
