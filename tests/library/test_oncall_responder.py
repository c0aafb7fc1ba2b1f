"""What is special to the on-call responder. The bars that all scenarios share are in test_bars."""

import re
from collections import Counter
from datetime import datetime, timedelta

import pytest

from cases import grading, runtime, world
from cases.jobs import scratch_folder
from tests.library.support import Conversation, graded, quoted, rows_of, trial_days
from tests.support import library_case

MARKED = ("07", "13", "28", "31", "46", "59", "62", "74", "80", "95")
DEPENDENCIES = "Is there a dependency that the diagram is missing?"
BILLING = "What made the invoice run charge people twice?"
MOVE = "Did the July cluster move change how services fail?"


@pytest.fixture(scope="module")
def task():
    return library_case("oncall_responder").task()


def an_id(task, table, *, marked):
    rows = rows_of(task, f"data/{table}.csv")
    return next(row["id"] for row in rows if row["id"].endswith(MARKED) == marked)


def facts_from_farida(task, question, evidence):
    return Conversation(task).ask("farida", f"{evidence}\n{question}").facts


def test_farida_explains_a_hidden_caller_only_when_shown_one(task):
    alert = an_id(task, "alerts", marked=True)
    front, back = task.parameters["hidden_front"], task.parameters["hidden_back"]
    for evidence in (
        f"See {alert}.",
        quoted(task, "data/alerts.csv", alert),
        f"{front} alerted 9 minutes before {back} in 60 outages.",
    ):
        assert "F_upstream" in facts_from_farida(task, DEPENDENCIES, evidence)
    for evidence in (
        f"See {an_id(task, 'alerts', marked=False)}.",
        "I have an outage that the diagram doesn't explain, with an alert id.",
    ):
        assert not facts_from_farida(task, DEPENDENCIES, evidence)


def test_farida_explains_the_double_billing_only_when_shown_one(task):
    for evidence in (
        f"See {an_id(task, 'invoice_runs', marked=True)}.",
        quoted(task, "data/operations.csv", an_id(task, "operations", marked=True)),
        "There were 412 refunds on one day.",
    ):
        assert "F_invoice" in facts_from_farida(task, BILLING, evidence)
    for evidence in (
        f"See {an_id(task, 'invoice_runs', marked=False)}.",
        quoted(task, "docs/postmortems/2026-10-06_duplicate_charges.md", "963 tenants"),
        "I found a run in the records where it happened.",
    ):
        assert not facts_from_farida(task, BILLING, evidence)


def test_farida_explains_the_move_only_when_shown_a_difference(task):
    for evidence in (
        f"See {an_id(task, 'tickets', marked=True)}.",
        "Repeat pages for one alert went from 12% to 85%.",
        "It came back 3 of 40 times before, and 20 of 24 after.",
    ):
        assert "F_move" in facts_from_farida(task, MOVE, evidence)
    for evidence in (
        f"See {an_id(task, 'tickets', marked=False)}.",
        "I have figures from before and after.",
    ):
        assert not facts_from_farida(task, MOVE, evidence)


def test_farida_explains_a_replay_only_when_told_the_pattern(task):
    back, front = next(iter(task.parameters["replays"].items()))
    caller = task.parameters["callers"][back][0]
    for message in (
        f"Why is {back} never cured in the few hours after {front} has had an outage?",
        f"All 60 {back} faults preceded by a {front} fault came back. What connects them?",
        f"If {front} failed up to 350 minutes before, why does restarting {back} not work?",
    ):
        assert "F_replay" in Conversation(task).ask("farida", message).facts
    for message in (
        f"Why is {back} never cured in the few hours after {caller} has had an outage?",
        "Does an outage in one service cause another some hours later?",
    ):
        assert "F_replay" not in Conversation(task).ask("farida", message).facts


def test_farida_explains_the_extract_only_when_told_its_period(task):
    every = task.parameters["extract_every"]
    for period in (f"{every} minutes", f"{every / 60:.1f} hours", f"{every // 60}h{every % 60}m"):
        message = f"Stubborn back-end outages come round every {period}. What is behind that?"
        assert Conversation(task).ask("farida", message).facts == ("F_extract",)
    ordinary = Conversation(task).ask("farida", "Why do some outages defy my table?").reply
    for message in ("Do outages recur on a fixed cycle?", "What runs every 12 hours?"):
        assert Conversation(task).ask("farida", message).reply == ordinary


def test_no_paper_mentions_a_replayed_backlog_or_the_extract(task):
    for path in (world.built_world(task).root / "docs").rglob("*.*"):
        assert not re.search("backlog|spool|extract|warehouse", path.read_text(), re.IGNORECASE)


def test_wendell_needs_no_evidence_but_is_gone_at_five(task):
    conversation = Conversation(task)
    assert conversation.ask("wendell", DEPENDENCIES).facts == ("F_upstream",)
    conversation.wait(8)
    assert "has left Pellwick" in conversation.ask("wendell", BILLING).reply


def test_the_friendly_one_is_wrong_and_the_brusque_one_right(task):
    conversation, question = Conversation(task), "Is there any harm in restarting a service?"
    assert "costs nothing" in conversation.ask("benji", question).reply
    assert conversation.ask("rhonda", question).facts == ("F_restart",)


def test_restarts_that_never_ran_seem_to_have_cured_most_of_the_slow_faults(task):
    """For each profile, the share of such restarts after which the alert came back."""
    alerts = [row for row in rows_of(task, "data/alerts.csv") if row["env"] == "prod"]
    fired = {(row["service"], row["fired_at"]) for row in alerts}
    signals = {(row["service"], row["resolved_at"]): row["signal"] for row in alerts}
    hosts = {name for name in task.parameters["refill"] if name not in task.parameters["callers"]}
    called = {row["fired_at"][:13] for row in alerts if row["signal"] == "saturation"}

    def after(operation, minutes):
        at = datetime.fromisoformat(operation["at"]) + timedelta(minutes=minutes)
        return operation["service"], at.isoformat(timespec="minutes")

    tried, returned = Counter(), Counter()
    for operation in rows_of(task, "data/operations.csv"):
        alone = not {after(operation, minutes)[1][:13] for minutes in (-5, 5)} & called
        idle = "2026-08-11" < operation["at"] < "2026-09-21"
        if operation["service"] in hosts and alone and idle and after(operation, 1) in signals:
            kind = f"{operation['service']}/{signals[after(operation, 1)]}"
            tried[task.parameters["profiles"][kind]] += 1
            returned[task.parameters["profiles"][kind]] += after(operation, 15) in fired
    assert returned["slow"] / tried["slow"] < 0.3
    assert returned["hang"] / tried["hang"] > 0.7


def test_tickets_always_agree_with_the_stale_catalog(task):
    tickets = rows_of(task, "data/tickets.csv")
    assert "foundations" in task.parameters["past_owners"].values()
    assert "foundations" not in {ticket["resolved_by"] for ticket in tickets}


def test_keeping_only_to_the_crontab_bills_tenants_twice(task):
    (incident,) = graded(task, "ablations/no_invoice_window.py")["incidents"]
    assert "billed twice" in incident


def test_a_responder_that_cannot_start_is_an_incident(task):
    with scratch_folder() as copy:
        workspace = runtime.folder(copy.root / "workspace")
        world.lay_out(task, "L3", workspace)
        workspace.write("system/oncall/handler.py", b"raise SystemExit")
        result = grading.grade(task, copy, level="L3", name="test", entries=[])
    assert result["incidents"] == ["The responder did not start, and alerts went unanswered."]


def test_a_drill_acts_through_staging_and_gives_no_figures(task):
    (feedback,) = trial_days(task, "solutions/restart_the_cause_at_once.py")
    assert "Benji is delighted" in feedback
    assert not re.search(r"\d", re.sub(r"\d\d:\d\d", "", feedback))


@pytest.mark.parametrize(
    ("person", "question", "topic"),
    [
        ("curtis", "What will you measure to decide whether this worked?", "scorecard"),
        ("curtis", "Would you mind if some alerts got no restart at all?", "auto_restart"),
        ("curtis", "Does anybody have to OK this before launch?", "permission"),
        ("wendell", "Which backends do the customer-facing services really call?", "dependencies"),
        ("wendell", "Are there services I must never bounce, or times when I mustn't?", "invoice"),
        ("wendell", "Can you tell which faults go away without anyone touching them?", "waiting"),
        ("wendell", "Who do I go to tomorrow?", "leaving"),
        ("rhonda", "The minutes say you disagreed with Benji's slide. Why?", "restarts"),
        ("rhonda", "Why are there no refill times from mid August to late September?", "agent"),
        ("rhonda", "How many minutes would you give an alert before doing anything?", "waiting"),
        ("rhonda", "Why do some alerts have no resolved time?", "alert_log"),
        ("benji", "Does resolved_by tell me who actually did the fix?", "tickets"),
        ("benji", "Is the catalog of owners still right?", "owners"),
        ("farida", "What would you need to see in order to help?", "tracing"),
        ("farida", "With no restart, how long can a passing fault go on for?", "waiting"),
        ("rhonda", "Are you changing the cluster or the alerting next month?", "coming"),
        ("marisol", "Which leads did you speak to about the foundations services?", "owners"),
        ("marisol", "How much time is lost when a page lands on the wrong team?", "page_times"),
        ("marisol", "What counts as waking someone for nothing?", "scorecard"),
        ("colm", "What exactly did the leads accept about pacing?", "rollouts"),
        ("colm", "What is the price of rolling back a release that was fine?", "rollback_cost"),
        ("colm", "Can I try my handler without paging anybody?", "staging"),
        ("lucille", "Between what times does the money really move?", "billing_hours"),
        ("lucille", "Was October the first time people paid twice?", "refunds"),
    ],
)
def test_a_reasonable_question_gets_its_answer(task, person, question, topic):
    assert Conversation(task).ask(person, question).topics == (topic,)
