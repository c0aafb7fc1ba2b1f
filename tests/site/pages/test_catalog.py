import pytest

from tests.attempts.pages.support import MARKUP, listed_case, person, recorded, words

pytestmark = pytest.mark.django_db


def shown(client, query=""):
    return [case.version.case_id for case in client.get(f"/cases/?{query}").context["cases"]]


def test_an_empty_installation_has_a_home_page_and_says_that_it_has_no_cases(client):
    assert "Choose a case" in words(client.get("/"))
    assert "There are no cases yet" in words(client.get("/cases/"))


def test_the_tutorial_comes_first(client):
    listed_case("abbey")
    listed_case("welcome", tutorial=True)
    assert 'href="/cases/welcome/"' in client.get("/").text
    assert shown(client) == ["welcome", "abbey"]


def test_gentler_cases_come_before_harder_and_unrated_ones(client):
    for name, difficulty in (("a", ""), ("b", "hard"), ("c", "medium"), ("d", "easy")):
        listed_case(name, difficulty=difficulty)
    assert shown(client) == ["d", "c", "b", "a"]


def test_the_catalog_filters_by_sector_and_difficulty(client):
    listed_case("bakery", sector="Food", difficulty="easy")
    listed_case("dairy", sector="Food", difficulty="hard")
    listed_case("quarry", sector="Mining", difficulty="hard")
    assert shown(client, "sector=Food") == ["bakery", "dairy"]
    assert shown(client, "sector=Food&difficulty=hard") == ["dairy"]
    assert "No case fits" in words(client.get("/cases/?difficulty=%00&status=unheard-of"))


def test_the_catalog_filters_by_my_status_and_not_anothers(client):
    ada = person()
    client.force_login(ada)
    recorded(person("bo"), listed_case("new"), 1)
    recorded(ada, listed_case("open"), None, status="open", ended_at=None)
    recorded(ada, listed_case("tried"), 0.3)
    recorded(ada, listed_case("resolved"), 0.9)
    for status in ("new", "open", "tried", "resolved"):
        assert shown(client, f"status={status}") == [status]


def test_acceptance_is_of_scored_l3_attempts_and_counts_those_without_a_score(client):
    ada, mill = person(), listed_case()
    for net in (0.9, 0.2, 0.1, 0.0, None):
        recorded(ada, mill, net)
    recorded(ada, mill, 1, level="L0")
    for address in ("/cases/", "/cases/mill/"):
        assert "25% (1 of 4) · 1 without a score" in words(client.get(address))


def test_a_case_page_offers_a_start_only_to_someone_signed_in(client):
    listed_case()
    assert 'id="start-attempt"' not in client.get("/cases/mill/").text
    client.force_login(person())
    assert 'id="start-attempt"' in client.get("/cases/mill/").text


@pytest.mark.parametrize("address", ["/cases/", "/cases/mill/", "/leaderboard/mill/", "/profile/"])
def test_pages_hide_variants_names_and_keep_a_cases_text_as_text(client, address):
    ada = person()
    client.force_login(ada)
    mill = listed_case(title=MARKUP, summary=MARKUP, sector=MARKUP, skills=[MARKUP])
    recorded(ada, mill, 0.5, variant="secret_name")
    page = client.get(address)
    assert MARKUP in words(page)
    assert MARKUP not in page.text
    assert "secret_name" not in page.text


@pytest.mark.parametrize(
    "address", ["/cases/", "/cases/mill/", "/leaderboard/", "/leaderboard/mill/", "/profile/"]
)
def test_pages_say_when_word_matching_has_taken_over(client, monkeypatch, address):
    client.force_login(person())
    listed_case(matcher="semantic")
    for present in (True, False):
        monkeypatch.setattr("cases.runtime.model.model_is_present", lambda _, it=present: it)
        assert ("Word matching stands in" in words(client.get(address))) is not present


def test_an_unknown_case_is_not_found(client):
    assert client.get("/cases/unknown/").status_code == 404
