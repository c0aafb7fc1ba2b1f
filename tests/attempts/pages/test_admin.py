import pytest

from accounts.roles import set_curators
from attempts.models import Attempt
from attempts.services import conversation
from tests.attempts.pages.support import MARKUP, ask, finish, person, start_ferry, words

MISREAD = "/admin/attempts/misreadquestion/"


@pytest.fixture
def attempt(db):
    attempt = start_ferry(person("learner"))
    ask(attempt, "ravi", "What is the weight limit?")
    ask(attempt, "ravi", "Is the radio heavy?")
    ask(attempt, "ravi", MARKUP)
    conversation.wait(attempt=attempt, duration="1h", actor="learner")
    conversation.flag_reply(attempt=attempt, number=3, actor="learner")
    return attempt


@pytest.fixture
def curator(client, db):
    user = person("curator")
    set_curators(users=[user], wanted=True, actor=None)
    client.force_login(user)


def listed(client, query=""):
    return [event.data["question"] for event in client.get(MISREAD + query).context["cl"].queryset]


def test_a_curator_sees_flags_and_misses_and_nothing_that_was_understood(client, curator, attempt):
    ask(start_ferry(attempt.user), "ravi", "Does the tide matter?")
    assert listed(client) == [MARKUP, "Is the radio heavy?"]
    assert (
        listed(client, "?reason=flagged") == listed(client, "?q=radio") == ["Is the radio heavy?"]
    )
    assert listed(client, "?reason=missed") == [MARKUP]
    page = client.get(MISREAD)
    row = ["Is the radio heavy?", "ravi", "We work on channel twelve.", "Flagged", "ferry_standby"]
    assert "".join([*row, attempt.version.digest[:12]]) in words(page)
    assert MARKUP not in page.text


def test_a_tutorial_s_flags_are_left_out(client, curator, attempt):
    attempt.version.tutorial = True
    attempt.version.save()
    assert listed(client) == []


def test_a_curator_can_open_nothing_else(client, curator, attempt):
    understood, flagged = attempt.events.all()[1:3]
    assert client.get(f"{MISREAD}{flagged.pk}/change/", follow=True).status_code == 200
    assert client.get(f"{MISREAD}{understood.pk}/change/").status_code == 404
    for page in ("attempts/attempt", "accounts/user", "auth/group", "accounts/organisation"):
        assert client.get(f"/admin/{page}/").status_code == 403


def test_a_learner_cannot_enter_the_admin(client, ada):
    assert client.get(MISREAD, follow=True).status_code == 403


def test_even_an_admin_only_reads_and_never_the_private_notes(admin_client, attempt):
    finish(attempt)
    Attempt.objects.update(notes="for my eyes only")
    rows = {"attempts/attempt": attempt, "attempts/grade": attempt.grade}
    for model, row in rows.items():
        address = f"/admin/{model}/"
        assert admin_client.get(address, {"q": "learner"}).status_code == 200
        page = admin_client.get(f"{address}{row.pk}/change/")
        assert page.status_code == 200
        assert "for my eyes only" not in page.text
        for action in ("add/", f"{row.pk}/change/", f"{row.pk}/delete/"):
            assert admin_client.post(address + action).status_code == 403
