import json
import re
import unicodedata

import pytest

from stakeholders.routing.offline import word_router
from stakeholders.routing.sets import BadRoutingFile, read_set, route_queries
from tests.stakeholders.routing.people import FINES, HOURS

TOPICS = [topic.model_dump(include={"id", "about", "examples"}) for topic in (FINES, HOURS)]
QUERIES = [{"text": text} for text in ("How are fines calculated?", "Is that so?", "Hello", "")]
ROUTED = {"zoë": [["fines"], [], [], []]}


def document(**changes):
    stakeholder = {"id": "zoë", "topics": TOPICS, "queries": QUERIES} | changes
    return json.dumps({"stakeholders": [stakeholder]}, indent=1, ensure_ascii=False)


def route(tmp_path, content):
    path = tmp_path / "set.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return route_queries(read_set(path), word_router())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_query_gets_its_answered_topics_however_the_file_is_saved(
    tmp_path, encoding, line_end
):
    assert route(tmp_path, document().replace("\n", line_end).encode(encoding)) == ROUTED


def test_an_optional_key_may_be_null(tmp_path):
    assert route(tmp_path, document(role=None, not_about=None)) == ROUTED


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_match_however_they_are_stored(tmp_path, form):
    topics = [*TOPICS, {"id": "cafe", "about": "Crème brûlée"}]
    queries = [{"text": unicodedata.normalize(form, "Any crème brûlée?")}]
    assert route(tmp_path, document(topics=topics, queries=queries)) == {"zoë": [["cafe"]]}


def test_labels_are_not_read(tmp_path):
    queries = [query | {"topics": ["opening_hours"], "kind": 7} for query in QUERIES]
    assert route(tmp_path, document(queries=queries)) == ROUTED


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "line 1, column 1: expected JSON (the file is empty)"),
        (f"```json\n{document()}\n```", "remove the Markdown fence"),
        (f"// Mine\n{document()}", "remove the comment"),
        ("{“stakeholders”: []}", "use straight double quotes"),
        ('{"stakeholders": [],\n}', "remove the comma before the closing bracket"),
        ("[]", "top level: expected an object"),
        ("{}", "stakeholders: expected this key"),
        ("[" * 100_000, "expected JSON"),
        (document().encode("cp1252"), "expected UTF-8"),
        (document(queries=[{}]), "stakeholders[0].queries[0].text: expected this key"),
        (document(queries=[{"text": 5}]), "queries[0].text: expected text"),
        (document(queries="Why?"), "queries: expected a list"),
        (document(topics=TOPICS * 2), "topics[2].id: expected a new id"),
        (document(topics=[{"id": "a"}]), "topics[0]: expected 'about' or 'examples'"),
        (document(topics=[{"id": "a", "requires": ["("]}]), "expected a regular expression"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_refused_with_the_key_and_what_was_expected(tmp_path, content, complaint):
    with pytest.raises(BadRoutingFile, match=re.escape(complaint)):
        route(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadRoutingFile, match=r"absent\.json: cannot be read"):
        read_set(tmp_path / "absent.json")
