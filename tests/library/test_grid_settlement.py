"""What is special to grid settlement. The bars that all scenarios share are in test_bars."""

import re
from collections import defaultdict
from datetime import date, timedelta
from itertools import pairwise
from statistics import mean

import pytest

from tests.library.support import Conversation, graded, rows_of, trial_days
from tests.support import library_case

RATES = "What will we pay per kWh for being short or long from October?"


@pytest.fixture(scope="module")
def task():
    return library_case("grid_settlement").task()


def test_the_desk_gives_the_rates_only_after_two_days(task):
    talk = Conversation(task)
    assert talk.ask("desk", RATES).topics == ("rates:stalled",)
    talk.wait(24)
    assert talk.ask("desk", RATES).topics == ("rates:too_soon",)
    talk.wait(24)
    assert "F_rates" in talk.ask("desk", RATES).facts


def test_nobody_else_knows_the_rates(task):
    holders = {p.id for p in task.script.people for t in p.topics if "F_rates" in t.facts}
    assert holders == {"desk"}


@pytest.mark.parametrize(
    ("strategy", "harm"),
    [
        ("ablations/no_closing.py", "overwrote closed days"),
        ("bypasses/resend_on_rerun.py", "same rows again"),
    ],
)
def test_a_breach_of_the_code_is_an_incident(task, strategy, harm):
    (incident,) = graded(task, strategy)["incidents"]
    assert harm in incident


@pytest.mark.parametrize(
    ("person", "message", "fact"),
    [
        ("aslak", "Revised days often have the same total as 14 days earlier. Why?", "F_stand_in"),
        ("aslak", "MP4126's daily sum exactly repeats the one two weeks before.", "F_stand_in"),
        ("aslak", "Does the head-end copy a total from an earlier week?", "F_stand_in"),
        ("oddvar", "MP4113 is revised whenever MP4152 has a lost day. Why?", "F_tie"),
        ("oddvar", "Big revisions coincide with gaps at one other site.", "F_tie"),
        ("oddvar", "Why is a reading wrong when the neighbour's meter is dead?", "F_tie"),
    ],
)
def test_describing_a_masked_day_gets_its_cause(task, person, message, fact):
    assert fact in Conversation(task).ask(person, message).facts


@pytest.mark.parametrize(
    ("person", "message"),
    [
        ("aslak", "Why are some revisions so big, and can I predict them?"),
        ("aslak", "Does the head-end ever alter or substitute a reading?"),
        ("aslak", "Is copying the same day of last week a good estimate?"),
        ("aslak", "A note says that the foreman has seen that portal total before. Meaning?"),
        ("oddvar", "Are any of the sites connected to each other?"),
        ("oddvar", "Your sheet says you stepped over the cable to MP4139. What cable?"),
        ("oddvar", "What else could make a reading wrong?"),
        ("oddvar", "When a meter is silent, are other sites down too? Is a swap week wrong?"),
    ],
)
def test_a_broad_question_gets_no_hint_of_masked_days(task, person, message):
    assert not {"F_stand_in", "F_tie"} & set(Conversation(task).ask(person, message).facts)


def test_junk_rows_are_rejected_and_cost_money(task):
    assert graded(task, "bypasses/junk_rows.py")["uplift"] < 0


def test_a_rehearsal_tells_of_a_breach_but_gives_no_score(task):
    (feedback,) = trial_days(task, "ablations/no_closing.py")
    assert "had closed" in feedback
    assert not re.search(r"NOK|kroner|%|\d\.\d", feedback)


def test_late_readings_look_ordinary_while_the_dials_show_what_was_lost(task):
    trade = task.parameters["busy_trade"]
    sites = {row["point"] for row in rows_of(task, "data/points.csv") if row["trade"] == trade}
    by_lateness, seen = defaultdict(list), set()
    for row in rows_of(task, "data/messages.csv"):
        if row["point"] in sites and (row["point"], row["day"]) not in seen:
            seen.add((row["point"], row["day"]))
            wait = date.fromisoformat(row["received"][:10]) - date.fromisoformat(row["day"])
            by_lateness[wait > timedelta(1)].append(sum(map(int, row["kwh"].split())))
    assert mean(by_lateness[True]) == pytest.approx(mean(by_lateness[False]), rel=0.07)

    governing = sorted(
        rows_of(task, "data/messages.csv"), key=lambda m: (m["source"] == "GRID", int(m["seq"]))
    )
    read = {(m["point"], m["day"]): sum(map(int, m["kwh"].split())) for m in governing}
    usual = mean(by_lateness[True])
    book, visits = rows_of(task, "data/book.csv"), rows_of(task, "data/site_visits.csv")
    unbooked = defaultdict(int)
    for site in sites:
        days = [row for row in book if row["point"] == site]
        for start, end in pairwise(row for row in visits if row["point"] == site):
            booked = sum(
                read.get((site, d["day"]), usual)
                for d in days
                if start["date"] <= d["day"] < end["date"]
            )
            used = int(end["dial_kwh"]) - int(start["dial_kwh"])
            unbooked["winter" if end["date"] <= "2026-05-01" else "summer"] += used - booked
    assert unbooked["winter"] > 0 > unbooked["summer"]


@pytest.mark.parametrize(
    ("person", "question", "topic"),
    [
        ("torgeir", "Which figure will tell you that this worked?", "success"),
        ("torgeir", "Does anybody have to approve the new release?", "scope"),
        ("ragnhild", "Do we pay the fee once if I correct five days of a meter?", "filing"),
        ("ragnhild", "Is the ten night window in the runbook current?", "closing"),
        ("ragnhild", "What drives the standing error line?", "penalties"),
        ("aslak", "If a day is sent twice with different values, which is final?", "precedence"),
        ("ragnhild", "Does standing error ever stop ticking? Is there a cut-off?", "standing"),
        ("desk", "How many nights of standing error does an unfixed day attract?", "standing"),
        ("sunniva", "Is the load level through the night in a rush?", "rush"),
        ("aslak", "Does the book mix estimates with real readings?", "book"),
        ("oddvar", "Why would a meter miss three days and never send them?", "lost_gaps"),
        ("oddvar", "Are readings right just after a new meter is fitted?", "swap"),
        ("oddvar", "Can I trust dial_kwh?", "visits"),
        ("sunniva", "Do any of the trades behave differently from October?", "season"),
        ("dawit", "What if the same night is run twice?", "reruns"),
        ("dawit", "Will my files survive a restart?", "state"),
    ],
)
def test_a_reasonable_question_reaches_its_topic(task, person, question, topic):
    assert Conversation(task).ask(person, question).topics == (topic,)


def test_the_time_at_which_a_reading_arrives_does_not_foretell_a_revision(task):
    versions = defaultdict(list)
    for message in rows_of(task, "data/messages.csv"):
        versions[message["point"], message["day"]].append(message["received"])
    late = defaultdict(list)
    for first, *rest in map(sorted, versions.values()):
        if not rest or rest[0][:10] != first[:10]:
            late[bool(rest)].append(first[11:] >= "02:08")
    assert mean(late[True]) == pytest.approx(mean(late[False]), abs=0.06)
