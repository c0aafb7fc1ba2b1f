"""An attempt belongs to its learner, by page and by websocket."""

import uuid

import pytest
from websockets.exceptions import InvalidStatus

from attempts.workbench import urls
from tests.visitor import Desk, Visitor

SOCKETS = ["events/", "terminals/1/"]
PAGES = [str(route.pattern).replace("<int:number>", "1") for route in urls.routes]
PAGES += ["result/", "result/status/", "result/retry/", "debrief/", "debrief/replay/"]


def refusal(visitor, path, **options):
    with pytest.raises(InvalidStatus) as raised:
        visitor.socket(path, **options)
    return raised.value.response.status_code


def test_another_user_s_attempt_is_not_found_by_any_page(site, desk):
    stranger = Visitor(site)
    for page in PAGES:
        statuses = {
            stranger.request(method, f"{desk.path}/{page}", params={"path": "TASK.md"}).status_code
            for method in ("GET", "POST", "PUT", "DELETE")
        }
        assert statuses - {405} == {404}, page
    assert desk.bench("GET", "file", path="TASK.md").ok


@pytest.mark.parametrize("socket", SOCKETS)
def test_another_user_s_websocket_is_refused_like_one_that_does_not_exist(site, desk, socket):
    stranger = Visitor(site)
    missing = Desk(stranger, str(uuid.uuid4()))
    assert refusal(stranger, f"/ws{desk.path}/{socket}") == 403
    assert refusal(stranger, f"/ws{missing.path}/{socket}") == 403
    desk.visitor.socket(f"/ws{desk.path}/{socket}").close()
    desk.visitor.http.cookies.clear()
    assert refusal(desk.visitor, f"/ws{desk.path}/{socket}") == 403


@pytest.mark.parametrize("socket", SOCKETS)
def test_a_websocket_from_another_origin_is_refused(site, desk, socket):
    for origin in ("https://example.org", f"http://127.0.0.1:{site.port + 1}", "null"):
        assert refusal(desk.visitor, f"/ws{desk.path}/{socket}", origin=origin) == 403


def test_a_change_needs_the_csrf_token(site, desk):
    address = f"{site.url}{desk.path}/bench/file"
    assert desk.visitor.http.delete(address, json={"path": "system"}).status_code == 403
    assert desk.visitor.http.post(f"{site.url}{desk.path}/hand-over/").status_code == 403


def test_the_chat_carries_no_topic_or_fact_ids(desk):
    with desk.chat() as chat:
        assert chat.do("ask", to="ravi", text="What is the limit?") == ""
    sent = str(chat.news)
    assert "Over 7 tonnes" in sent
    assert [word for word in ("F_limit", "'limit'", "channel twelve") if word in sent] == []
