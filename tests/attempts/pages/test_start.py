import pytest

from attempts.models import Attempt
from cases import services
from cases.errors import CaseCodeFailed
from cases.live import LiveTask
from tests.attempts.pages.support import words
from tests.support import FERRY

START = "/cases/ferry_standby/start/"


@pytest.fixture(autouse=True)
def ferry(db):
    services.publish_as_admitted(version=services.import_folder(path=FERRY))


@pytest.mark.parametrize("level", ["L0", "L1", "L2", "L3"])
def test_practice_starts_at_the_chosen_task_and_level(client, ada, level):
    response = client.post(START, {"task": 2, "level": level})
    attempt = Attempt.objects.get()
    assert response.url == f"/attempts/{attempt.pk}/"
    assert (attempt.user, attempt.variant, attempt.level) == (ada, "weak_ramp", level)
    assert attempt.shows_cost


@pytest.mark.parametrize(
    "form",
    [{}, {"task": 0, "level": "L3"}, {"task": 4, "level": "L3"}, {"task": 1, "level": "L9"}],
)
def test_a_task_or_level_that_the_case_lacks_is_refused(client, ada, form):
    assert "Choose one of this case's tasks" in words(client.post(START, form, follow=True))
    assert not Attempt.objects.exists()


def test_a_visitor_signs_in_and_comes_back_to_the_case(client):
    response = client.post(START, {"task": 1, "level": "L3"})
    assert response.url == "/accounts/login/?next=/cases/ferry_standby/"
    assert not Attempt.objects.exists()


def test_starting_takes_a_post_and_a_listed_case(client, ada):
    assert client.get(START).status_code == 405
    assert client.post("/cases/unknown/start/").status_code == 404


def test_a_world_that_cannot_be_built_is_explained_without_its_secrets(client, ada, monkeypatch):
    def fail(live, level):
        raise CaseCodeFailed("weak_ramp failed", "the limit is 4")

    monkeypatch.setattr(LiveTask, "create", fail)
    page = words(client.post(START, {"task": 2, "level": "L3"}, follow=True))
    assert "The attempt was not started" in page
    assert "weak_ramp" not in page
    assert not Attempt.objects.exists()
