import pytest

from tests.attempts.pages.support import listed_case, person, recorded, text_of, words

pytestmark = pytest.mark.django_db


def test_a_visitor_is_asked_to_sign_in(client):
    assert client.get("/profile/").url == "/accounts/login/?next=/profile/"


def test_a_new_profile_points_to_the_cases(client):
    client.force_login(person())
    page = client.get("/profile/")
    assert "Your first customer is waiting" in words(page)
    assert text_of(page, "rank") == "Not ranked yet"


def test_a_profile_has_its_owners_attempts_and_progress_and_nobody_elses(client):
    ada, mill = person("ada"), listed_case()
    recorded(ada, mill, 0.95, level="L0")
    recorded(ada, mill, 0.4)
    recorded(ada, mill, None, variant="secret_name")
    anothers = recorded(person("bo"), mill, 0.7)
    client.force_login(ada)
    page = client.get("/profile/")
    assert text_of(page, "tasks-resolved") == "1 of 2, at any level"
    assert text_of(page, "rank") == "2 of 2"
    assert "Task 1: 40 L3 Task 2: 2No score" in text_of(page, "progress")
    assert "Could not be graded" in words(page)
    assert str(anothers.pk) not in page.text
