"""Admission's search of an L3 workspace for what a learner should have to earn."""

import re
from collections.abc import Iterable

from cases import world
from cases.errors import CaseCodeFailed
from cases.format import Task
from cases.jobs import Jobs, scratch_folder
from cases.readable import texts_in
from cases.reports import Check
from sandbox.folder import Folder

HELD_OUT_NAME = re.compile(r"h[eo]ld[-_ ]?out", re.IGNORECASE)
DATA_SUFFIXES = (".csv", ".tsv", ".jsonl", ".txt")
# Anything shorter turns up by chance.
SHORTEST_ITEM = 12
WORD = re.compile(r"\w+")


def check_giveaways(task: Task) -> tuple[list[Check], list[str]]:
    """The checks, and notes on what could not be checked."""
    with scratch_folder() as workspace:
        world.lay_out(task, "L3", workspace)
        texts = [(path, _plain(text)) for path, text in texts_in(workspace) if text]
    key_facts = set(task.case.truth.key_stakeholder_facts)
    topics = (topic for person in task.script.people for topic in person.topics)
    replies = _holders([topic.answer for topic in topics if key_facts & set(topic.facts)], texts)
    name = "no key reply lies in the workspace"
    checks = [Check(rule="reply leak", name=name, passed=not replies, detail=replies)]
    try:
        if not (items := _held_out(task)):
            return checks, ["The case names no held-out items, so none were looked for."]
        leaks = _holders(items, texts)
    except CaseCodeFailed as error:
        leaks = error.for_operator()
    name = "no held-out item lies in the workspace"
    return [*checks, Check(rule="held-out leak", name=name, passed=not leaks, detail=leaks)], []


def _plain(text: str) -> str:
    return " ".join(text.split())


def _holders(items: Iterable[str], texts: list[tuple[str, str]]) -> str:
    # Sets of words rule out nearly every pair before the slow search.
    wanted = [(item, set(WORD.findall(item)[1:-1])) for item in set(map(_plain, items)) if item]
    found = []
    for path, text in texts:
        words = set(WORD.findall(text))
        if hits := sum(inner <= words and item in text for item, inner in wanted):
            found.append(f"{path} holds {hits}")
    return ", ".join(found)


def _held_out(task: Task) -> list[str]:
    """What ``grader.held_out()`` lists, and the rows of data files that are named as held out."""
    items: list[str] = Jobs(task).value_of("held_out", "grader.held_out") or []
    for path, text in texts_in(Folder(task.case.path), HELD_OUT_NAME):
        if text and path.endswith(DATA_SUFFIXES):
            has_header = path.endswith((".csv", ".tsv"))
            items += text.splitlines()[has_header:]
    return [item for item in items if len(item.strip()) >= SHORTEST_ITEM]
