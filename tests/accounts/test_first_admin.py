import pytest
from django.contrib.auth import get_user

from accounts.models import User
from accounts.services import first_admin_path
from tests.attempts.pages.support import person

pytestmark = pytest.mark.django_db
FORM = {"username": "ada", "email": "ada@example.org", "password1": "plum-kettle-orbit-42"}


def test_the_link_makes_one_admin_and_then_stops_working(client):
    link = first_admin_path()
    assert first_admin_path() == link
    client.post(link, FORM)
    assert get_user(client).is_superuser
    assert client.get("/admin/").status_code == 200

    client.logout()
    again = client.post(link, {**FORM, "username": "bo", "email": "bo@example.org"})
    assert again.status_code == 404
    assert User.objects.count() == 1
    assert first_admin_path() is None


def test_someone_signed_in_is_promoted_only_by_a_post(client):
    client.force_login(person())
    link = first_admin_path()
    client.get(link)
    assert not get_user(client).is_superuser
    client.post(link)
    assert get_user(client).is_superuser


def test_a_refused_form_leaves_the_link_working(client):
    link = first_admin_path()
    assert client.post(link, {**FORM, "password1": "short"}).status_code == 200
    assert client.post(link, FORM).status_code == 302


def test_a_wrong_link_makes_nobody(client):
    assert client.post(first_admin_path()[:-2] + "/", FORM).status_code == 404
    assert not User.objects.exists()


def test_the_link_dies_when_an_admin_is_made_another_way(client):
    link = first_admin_path()
    person("root", is_superuser=True)
    assert client.post(link, FORM).status_code == 404
