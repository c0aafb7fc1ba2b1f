import pytest

from attempts.models import Attempt, Grade
from attempts.services import grading, lifecycle
from cases.errors import CaseCodeFailed
from tests.attempts.pages.support import (
    MARKUP,
    ask,
    finish,
    person,
    start_ferry,
    text_of,
    words,
    work_well,
    write,
)

RULE = "system/standby/rule.py"


def result(attempt, more=""):
    return f"/attempts/{attempt.pk}/result/{more}"


def test_a_good_delivery_shows_its_score_metric_and_cost(client, ada):
    attempt = start_ferry(ada)
    work_well(attempt)
    page = client.get(result(finish(attempt)))
    assert (text_of(page, "score"), text_of(page, "verdict")) == ("96", "Resolved")
    assert text_of(page, "contact-cost") == "-3.5"
    assert "Untouched 202 Your delivery 1,330 Reference 1,330" in text_of(page, "metric")
    assert "See where it ranks" in words(page)


def test_a_delivery_that_contact_cost_pulls_under_says_so(client, ada):
    attempt = start_ferry(ada)
    work_well(attempt)
    for _ in range(2):
        ask(attempt, "vera", "May I have a word?")
    page = client.get(result(finish(attempt)))
    assert text_of(page, "verdict") == "Not resolved"
    assert "the cost of people's time took it below 80" in words(page)


def test_a_crashed_delivery_says_so(client, ada):
    attempt = start_ferry(ada, level="L1")
    write(attempt, RULE, "raise SystemExit(3)")
    page = client.get(result(finish(attempt)))
    assert text_of(page, "score") == "0"
    assert "It crashed or exited with an error." in text_of(page, "incidents")
    assert "only L3 counts" in words(page)


def test_a_hung_delivery_says_so(client, ada, settings):
    attempt = start_ferry(ada)
    write(attempt, RULE, "import time\ntime.sleep(600)")
    settings.CASE_CODE_SECONDS = 8
    assert "did not finish in time" in text_of(client.get(result(finish(attempt))), "incidents")


def test_a_platform_fault_is_never_a_score_and_can_be_graded_again(client, ada, monkeypatch):
    def fail(delivery, task):
        raise CaseCodeFailed("The case's grader failed.", "a held-out row")

    attempt = start_ferry(ada)
    with monkeypatch.context() as patch:
        patch.setattr(grading, "replay", fail)
        page = client.get(result(finish(attempt)))
    assert text_of(page, "score") is None
    assert "We could not grade this delivery" in words(page)
    assert "held-out row" not in page.text

    client.post(result(attempt, "retry/"))
    grading.finish_here(grade=Grade.objects.get(status="queued"))
    assert text_of(client.get(result(attempt)), "score") == "0"


def test_the_status_is_sent_when_it_changes_and_polling_stops_at_the_score(client, ada):
    attempt = start_ferry(ada)
    grade = lifecycle.hand_over(attempt=attempt)
    assert "Waiting for a grader" in words(client.get(result(attempt)))
    assert client.get(result(attempt, "status/?seen=queued")).status_code == 204
    grading.finish_here(grade=grade)
    fragment = client.get(result(attempt, "status/?seen=queued"))
    assert (fragment.status_code, text_of(fragment, "score")) == (286, "0")


def test_an_open_attempt_has_no_result(client, ada):
    attempt = start_ferry(ada)
    assert client.get(result(attempt)).url == f"/attempts/{attempt.pk}/"
    assert client.get(result(attempt, "status/")).status_code == 404


def test_the_result_hides_the_variants_name_and_keeps_a_graders_text_as_text(client, ada):
    attempt = finish(start_ferry(ada, "weak_ramp"))
    Grade.objects.update(result={**attempt.grade.result, "summary": MARKUP, "incidents": [MARKUP]})
    page = client.get(result(attempt))
    assert "Task 2 at L3" in words(page)
    assert "weak_ramp" not in page.text
    assert MARKUP not in page.text
    assert MARKUP in words(page)


def test_the_result_says_when_word_matching_read_the_questions(client, ada):
    attempt = finish(start_ferry(ada))
    Attempt.objects.update(router="words")
    assert "Word matching stands in" in words(client.get(result(attempt)))


@pytest.mark.parametrize(("method", "more"), [("get", ""), ("get", "status/"), ("post", "retry/")])
def test_another_users_result_is_not_found(client, ada, method, more):
    address = result(finish(start_ferry(person("bo"))), more)
    assert getattr(client, method)(address).status_code == 404
    client.logout()
    assert getattr(client, method)(address).status_code in (302, 404)
