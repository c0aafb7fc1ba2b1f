import pytest
from django.test import Client

from tests.attempts.pages.support import person, words

pytestmark = pytest.mark.django_db


def test_an_unknown_host_gets_the_400_page(client):
    response = client.get("/", headers={"host": "elsewhere.invalid"})
    assert response.status_code == 400
    assert "That request could not be read" in words(response)


def test_a_missing_permission_gets_the_403_page(client):
    client.force_login(person(is_staff=True))
    response = client.get("/admin/auth/group/")
    assert response.status_code == 403
    assert "You may not do that" in words(response)


def test_a_form_without_its_token_gets_the_csrf_page():
    response = Client(enforce_csrf_checks=True).post("/accounts/login/")
    assert response.status_code == 403
    assert "That form has expired" in words(response)


def test_an_unknown_address_gets_the_404_page(client):
    response = client.get("/nowhere/")
    assert response.status_code == 404
    assert "There is nothing here" in words(response)


def test_a_fault_gets_the_500_page_without_its_details(monkeypatch):
    def fail():
        raise RuntimeError("a secret")

    monkeypatch.setattr("fdegym_site.views.catalog.catalog_for", fail)
    response = Client(raise_request_exception=False).get("/")
    assert response.status_code == 500
    assert "Something broke on our side" in words(response)
    assert "a secret" not in response.text
