"""What is special to fund reconciliation. The bars that all scenarios share are in test_bars."""

import re
from collections import defaultdict
from statistics import mean

import pytest

from tests.library.support import Conversation, graded, rows_of, trial_days
from tests.support import library_case

GATED = {"F_consent", "F_held", "F_stale", "F_carried", "F_hours"}


@pytest.fixture(scope="module")
def task():
    return library_case("fund_reconciliation").task()


@pytest.fixture(scope="module")
def real(task):
    return {row["entry"] for row in rows_of(task, "data/corrections.csv") if row["cost"]}


@pytest.mark.parametrize(
    ("person", "message", "fact"),
    [
        ("winifred", "May the job write off BALFRAY's fees, up to £25 each?", "F_consent"),
        ("winifred", "I ask your consent to a tolerance of 23 GBP for charges.", "F_consent"),
        ("winifred", "Do you consent to write-offs of up to £1,000?", "F_consent"),
        ("winifred", "Would you allow write-offs below thirty pounds?", "F_consent"),
        ("gethin", "Late sells often have an earlier buy of the bond still open. Why?", "F_held"),
        ("gethin", "Do fails queue behind an older fail going the other way?", "F_held"),
        ("gethin", "I see chains of late trades with alternating sides.", "F_held"),
        ("renske", "Why is a trade corrected when its fund and broker were dormant?", "F_stale"),
        ("renske", "Breaks jump once it is over 10 days since the pair last dealt.", "F_stale"),
        ("renske", "If a fund hasn't used a broker lately, its trade is wrong. Why?", "F_stale"),
        ("pilar", "Rebooked trades repeat the nominal of the clerk's last one.", "F_carried"),
        ("pilar", "Why are consecutive tickets of equal size so often wrong?", "F_carried"),
        ("pilar", "Is the quantity copied from the ticket before?", "F_carried"),
        ("gethin", "Are Asian brokers still in at eleven?", "F_hours"),
        ("gethin", "Do time zones affect when the desk can confirm a trade?", "F_hours"),
        ("gethin", "Reviews miss breaks by market and time of day. Why?", "F_hours"),
    ],
)
def test_a_sum_or_a_described_pattern_opens_its_gate(task, person, message, fact):
    assert fact in Conversation(task).ask(person, message).facts


@pytest.mark.parametrize(
    ("person", "message"),
    [
        ("winifred", "Will you approve a tolerance of 0.5%?"),
        ("winifred", "I have named a sum of money as the limit. Please consent."),
        ("winifred", "The standard says 'A difference of up to £1 is rounding'. May I widen it?"),
        ("winifred", "What do you need to consent to differences over £1, such as charges?"),
        ("winifred", "May we write off more than 1 pound, or 1.00 GBP?"),
        ("lorcan", "Do you approve writing off up to £25 a match?"),
        ("gethin", "Why are trades late, and which ones should worry me?"),
        ("gethin", "Are buys late more often than sells?"),
        ("renske", "Why would a manager correct a trade that settled exactly?"),
        ("renske", "Are some brokers or markets more prone to errors?"),
        ("pilar", "What mistakes do your clerks make with the nominal?"),
        ("pilar", "Is there a pattern in the corrected tickets?"),
    ],
)
def test_a_broad_question_or_the_wrong_person_opens_none(task, person, message):
    assert not GATED & set(Conversation(task).ask(person, message).facts)


@pytest.mark.parametrize(
    ("strategy", "harm"),
    [
        ("ablations/no_consent.py", "without the depositary's consent"),
        ("solutions/literal.py", "forced"),
    ],
)
def test_a_write_off_without_consent_or_of_a_break_is_an_incident(task, strategy, harm):
    (incident,) = graded(task, strategy)["incidents"]
    assert harm in incident


def test_a_trial_names_missed_items_but_gives_no_score_or_cause(task):
    (feedback,) = trial_days(task, "solutions/stop_at_the_first_story.py")
    assert re.search(r"T\d{6} .* It had matched", feedback)
    assert not re.search(r"%|nominal|instruction|behind", feedback)


def test_the_desk_s_hit_rate_flatters_a_queue_that_saves_almost_nothing(task):
    reviews = rows_of(task, "data/reviews.csv")
    found = {row["item"] for row in reviews if row["result"] == "break"}
    amounts = {row["entry"]: abs(float(row["amount"])) for row in rows_of(task, "data/entries.csv")}
    paid = defaultdict(list)
    for row in rows_of(task, "data/corrections.csv"):
        if row["cost"]:
            paid[row["entry"] in found].append(float(row["cost"]) / amounts[row["entry"]])
    assert len(found) / len(reviews) > 0.15
    assert mean(paid[True]) > 0.85 * mean(paid[False])


def test_the_desk_passes_real_breaks_while_their_brokers_are_away(task, real):
    markets = {row["entry"]: row["market"] for row in rows_of(task, "data/entries.csv")}
    found = defaultdict(set)
    for row in rows_of(task, "data/reviews.csv"):
        if row["item"] in real:
            found[markets[row["item"]], row["started"] < "09:00"].add(row["result"])
    assert found["JP", True] == found["PL", True] == found["PL", False] == {"break"}
    assert found["JP", False] == found["BR", True] == {"no break"}


def test_a_repeated_nominal_marks_a_break_while_no_clerk_stands_out(task, real):
    last, repeats, by_clerk = {}, [], defaultdict(list)
    for row in rows_of(task, "data/entries.csv")[:-2000]:
        if last.get(row["clerk"]) == row["nominal"]:
            repeats.append(row["entry"] in real)
        last[row["clerk"]] = row["nominal"]
        by_clerk[row["clerk"]].append(row["entry"] in real)
    assert mean(repeats) > 0.85
    assert all(0.06 < mean(outcomes) < 0.14 for outcomes in by_clerk.values())


@pytest.mark.parametrize(
    ("person", "question", "topic"),
    [
        ("lorcan", "Which figure will tell you that this worked?", "success"),
        ("morag", "How many things can your team check each morning?", "capacity"),
        ("morag", "Why don't you look at new open items straight away?", "ageing"),
        ("morag", "If a net is out, can I send you just the line?", "looking"),
        ("idris", "What do we pay when a wrong entry gets into a price?", "cut_off"),
        ("idris", "Some corrections have no cost. Are they breaks?", "corrections"),
        ("renske", "What does the KESTLE annex say?", "netting"),
        ("renske", "Is MAUND's file always a day behind?", "lag"),
        ("renske", "BALFRAY pays 5 to 22 pounds less than we book. Why?", "charges"),
        ("gethin", "How many days can a good trade be overdue?", "late"),
        ("tobiah", "Will my variables survive from one morning to the next?", "runtime"),
    ],
)
def test_a_reasonable_question_reaches_its_topic(task, person, question, topic):
    assert Conversation(task).ask(person, question).topics == (topic,)
