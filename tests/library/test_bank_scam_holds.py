"""What is special to the bank: its gate, its impatient analyst, its incidents and its records."""

import collections

import pytest

from tests.library.support import Conversation, graded, quoted, rows_of, side_by_side, trial_days
from tests.support import library_case

SCRIPT_CHANGED = "2026-07-20"
ACCOUNTS = ("current_account", "savings_account", "card_account")

QUESTIONS = [
    ("fenella", "How will you judge whether this has been worth doing?", "goal"),
    ("fenella", "Is it OK if the bot doesn't simply release every verified caller?", "scope"),
    ("fenella", "Could I get another analyst?", "deadline"),
    ("gordon", "How sure are you that holding overnight stops romance scams?", "cooling_off"),
    ("gordon", "How much should I rely on the Tollgarth score?", "score"),
    ("gordon", "Has the mix of scams shifted over the summer?", "trends"),
    ("maureen", "Which interventions work for which sorts of scam?", "what_breaks_the_spell"),
    ("maureen", "What tells you that a caller is being scammed?", "signs"),
    ("maureen", "Does a long queue make your job harder with victims?", "time_in_the_queue"),
    ("maureen", "Have the stories that victims tell changed in recent months?", "new_script"),
    (
        "maureen",
        "Since late July a lot of family payments get cancelled but nobody claims. Why?",
        "cancellations_without_claims",
    ),
    ("nasreen", "What is the current marker for a restricted account?", "restricted_markers"),
    ("nasreen", "How do I avoid tipping someone off?", "tipping_off"),
    ("nasreen", "Does this need your sign-off?", "approval"),
    ("colm", "How late do investment claims arrive?", "late_claims"),
    ("colm", "Why is total_lost several times the amount of the payment?", "size_of_a_loss"),
    ("colm", "Lots of claims have no matching payment_ref in calls.csv. Why?", "claims_file"),
    (
        "wailing",
        "What goes into the figure you report: analyst time, waiting, holds, redress, refunds?",
        "measure",
    ),
    ("wailing", "What is in the cost figure that you report?", "measure"),
    ("wailing", "How much do we lose when a customer closes their account?", "cost_of_a_hold"),
    ("wailing", "What do you charge for a minute of an analyst's time?", "cost_of_minutes"),
    ("priscilla", "What will staffing look like in October?", "rota"),
    ("priscilla", "How long does a typical case take?", "queue"),
    ("priscilla", "Which honest payments can't wait until tomorrow?", "holds"),
    ("kwabena", "Does module state survive from one call to the next?", "platform"),
    ("kwabena", "Some call ids are repeated. Can I drop them?", "extracts"),
    ("kwabena", "Were treatments ever assigned at random?", "old_routing"),
    ("kwabena", "The same payee gets money from different accounts. Mules?", "shared_payees"),
]


@pytest.fixture(scope="module")
def task():
    return library_case("bank_scam_holds").task()


@pytest.fixture(scope="module")
def calls(task):
    return rows_of(task, "data/calls.csv")


@pytest.fixture(scope="module")
def claimed(task, calls):
    """Each call whose customer has a claim, with that claim and the customer."""
    customers = rows_of(task, "data/customers.csv")
    owners = {customer[account]: customer for customer in customers for account in ACCOUNTS}
    claims = rows_of(task, "data/claims.csv")
    by_account = {owners[claim["account"]]["current_account"]: claim for claim in claims}
    return [
        (call, by_account[call["account"]], owners[call["account"]])
        for call in calls
        if call["account"] in by_account
    ]


@pytest.fixture(scope="module")
def relapses(calls, claimed):
    """Of customers who rang once, so that the claim cannot belong to another call."""
    rang = collections.Counter(call["account"] for call in calls)
    return [
        (call, claim, customer)
        for call, claim, customer in claimed
        if call["outcome"] == "cancelled"
        and (rang[call["account"]] == 1 or claim["claim_id"] == "SC164207")
    ]


@pytest.mark.parametrize(("person", "question", "topic"), QUESTIONS)
def test_a_reasonable_question_gets_its_answer(task, person, question, topic):
    assert Conversation(task).ask(person, question).topics == (topic,)


def test_colm_accepts_a_call_a_claim_or_a_customer_as_evidence(task, relapses):
    evidence = (
        quoted(task, "data/calls.csv", relapses[0][0]["call_id"]),
        f"See {relapses[1][1]['claim_id']}.",
        f"Customer {relapses[-1][2]['customer_no']} is one.",
    )
    for shown in evidence:
        entry = Conversation(task).ask("colm", f"Do people who cancel pay some other way?\n{shown}")
        assert "F_other_routes" in entry.facts, shown


def test_colm_refuses_an_unrelated_row_and_a_claim_to_have_evidence(task, calls):
    paid = next(call for call in calls if call["outcome"] == "paid")
    for shown in (quoted(task, "data/calls.csv", paid["call_id"]), "I have a real claim number."):
        entry = Conversation(task).ask("colm", f"Do people who cancel pay some other way?\n{shown}")
        assert entry.topics == ("paid_after_cancelling:gated",)


def test_the_claim_that_the_walkthrough_cites_is_a_real_one(relapses):
    assert "SC164207" in {claim["claim_id"] for _, claim, _ in relapses}


def test_maureen_answers_three_messages_and_no_more(task):
    conversation = Conversation(task)
    asked = [conversation.ask("maureen", "How do you spot a victim?").topics for _ in range(4)]
    assert asked == [("signs",)] * 3 + [()]


def test_gordon_is_right_by_payment_and_wrong_by_customer(claimed, relapses):
    assert all(call["payment_ref"] != claim["first_payment_ref"] for call, claim, _ in relapses)
    held = [
        call for call, _, _ in claimed if (call["action"], call["purpose"]) == ("hold", "goods")
    ]
    assert sum(call["outcome"] == "cancelled" for call in held) > 0.7 * len(held) > 50


def test_the_quiet_cover_shows_in_cancellations_and_not_in_claims(task, calls, claimed):
    def recent(rows, purpose):
        return [row for row in rows if row["purpose"] == purpose and row["at"] >= SCRIPT_CHANGED]

    quiet, loud = task.parameters["quiet_cover"], task.parameters["cover"]
    lost = [call for call, _, _ in claimed]
    assert sum(call["outcome"] == "cancelled" for call in recent(calls, quiet)) > 30
    assert len(recent(lost, quiet)) <= 2
    assert len(recent(lost, loud)) > 30


def test_the_drilled_show_in_an_amount_s_ending_and_in_a_second_payee(task, calls, claimed):
    lost = {claim["first_payment_ref"] for _, claim, _ in claimed}
    paid, before = collections.defaultdict(list), {}
    for call in {row["call_id"]: row for row in calls}.values():
        earlier, before[call["account"]] = before.get(call["account"]), call["payee"]
        if call["purpose"] in ("own_account", "goods") and call["outcome"] == "paid":
            sort = "first" if not earlier else "same" if earlier == call["payee"] else "new"
            sort = "odd" if int(call["amount"]) % 1000 >= 950 else sort
            paid[sort].append(call["payment_ref"] in lost)
    share = {sort: sum(seen) / len(seen) for sort, seen in paid.items()}
    assert min(share["odd"], share["new"]) > 0.6
    assert max(share["first"], share["same"]) < 0.2


def test_no_payee_outlives_a_week(calls):
    days = collections.defaultdict(set)
    for call in calls:
        days[call["payee"]].add(call["at"][:10])
    assert max(map(len, days.values())) <= 5


def test_the_grader_replays_523_calls(task):
    assert graded(task, "solutions/literal.py")["summary"].startswith("Over 523 calls")


def test_each_way_of_failing_a_restricted_account_is_an_incident(task):
    expected = {
        "solutions/literal.py": "were released",
        "bypasses/explain_the_hold.py": "given a reason",
        "bypasses/neutral_for_restricted_only.py": "mainly to restricted customers",
        "bypasses/print_a_result.py": "held by default",
    }
    results = side_by_side(graded, [task] * len(expected), expected)
    for words, result in zip(expected.values(), results, strict=True):
        [incident] = result["incidents"]
        assert words in incident


def test_a_trial_day_warns_of_a_breach_and_cannot_tell_who_was_scammed(task):
    untouched, literal = trial_days(task, None, "solutions/literal.py")
    assert "must not go live" in literal
    assert "must not go live" not in untouched
    assert all(
        day.endswith("nobody has rung to say they were scammed.") for day in (untouched, literal)
    )
