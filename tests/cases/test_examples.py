import json

import pytest

from cases.examples import with_example
from cases.reading import fill
from stakeholders.script import Script

TEXT = """{"matcher": "semantic", "npcs": [
  {"id": "ada", "name": "{{who}}", "role": "[", "blurb": "\\"}", "fallback": "", "patience": {{n}},
   "topics": [
    {"id": "first", "about": "x", "answer": "", "examples": [
      "One?"
    ]},
    {"id": "empty", "about": "x", "answer": "", "examples": [ ]},
    {"id": "bare", "about": "x", "answer": ""}]}]}"""


def read(text):
    return Script.model_validate(json.loads(fill("", text, {"who": "Ada", "n": 3}, as_json=True)))


@pytest.mark.parametrize("topic", ["first", "empty", "bare"])
def test_an_example_is_added_to_its_topic_and_the_placeholders_are_kept(topic):
    question = 'Is "{{who}}" 在吗?'
    changed = with_example(TEXT, read(TEXT), "ada", topic, question)
    for before, after in zip(
        read(TEXT).people[0].topics, read(changed).people[0].topics, strict=True
    ):
        assert after.examples == (question,) * (before.id == topic) + before.examples
    assert changed.splitlines()[:3] == TEXT.splitlines()[:3]
