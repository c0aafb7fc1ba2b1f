"""Add a question to a topic in ``npcs.json``, leaving the rest of the file as its author wrote it.

The file need not be JSON until its placeholders are filled, so it cannot be parsed and dumped.
"""

import json
import re
from collections.abc import Iterator

from cases.errors import CaseError
from cases.reading import PLACEHOLDER
from stakeholders.script import Script

_BETWEEN = re.compile(r"[\s,:]*")
_decoder = json.JSONDecoder()


def with_example(text: str, script: Script, person_id: str, topic_id: str, question: str) -> str:
    """Under the regex matcher, which reads no examples, it becomes a trigger."""
    places = {
        (person.id, topic.id): (person_index, topic_index)
        for person_index, person in enumerate(script.people)
        for topic_index, topic in enumerate(person.topics)
    }
    if (person_id, topic_id) not in places:
        raise CaseError(f"npcs.json: expected a topic {topic_id!r} of {person_id!r}")
    question, key = " ".join(question.split()), "examples"
    if script.matcher == "regex":
        question, key = r"\s+".join(map(re.escape, question.split())), "triggers"
    added = json.dumps(question, ensure_ascii=False).replace("{{", r"{\u007b")

    # The same length as the text, so that a position in one is a position in the other.
    plain = PLACEHOLDER.sub(lambda found: "1" * len(found[0]), text)
    person_index, topic_index = places[person_id, topic_id]
    position: int | None = plain.index("{")
    for step in ("npcs", person_index, "topics", topic_index):
        assert position is not None
        position = _children(plain, position).get(step)
    assert position is not None
    if (start := _children(plain, position).get(key)) is None:
        return f'{text[: position + 1]}"{key}": [{added}], {text[position + 1 :]}'
    gap = _BETWEEN.match(plain, start + 1)
    assert gap
    rest = text[start + 1 :] if plain[gap.end()] == "]" else f",{gap[0] or ' '}{text[gap.end() :]}"
    return f"{text[: start + 1]}{gap[0]}{added}{rest}"


def _children(text: str, start: int) -> dict[str | int, int]:
    """Where each value of the object or list at ``start`` begins."""
    values = list(_values(text, start + 1))
    if text[start] == "[":
        return {index: position for index, (_, position) in enumerate(values)}
    return {
        str(key): position
        for (key, _), (_, position) in zip(values[::2], values[1::2], strict=True)
    }


def _values(text: str, position: int) -> Iterator[tuple[object, int]]:
    while (gap := _BETWEEN.match(text, position)) and text[gap.end()] not in "]}":
        value, position = _decoder.raw_decode(text, gap.end())
        yield value, gap.end()
