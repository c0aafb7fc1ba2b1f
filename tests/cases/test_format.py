"""Reading a case folder."""

import json

import pytest

from cases.errors import CaseError
from cases.format import CaseFolder
from cases.task_text import task_text
from tests.support import FERRY


def problems(path):
    with pytest.raises(CaseError) as raised:
        CaseFolder(path).check()
    return raised.value.problems


def script(**person):
    ada = {"id": "ada", "name": "", "role": "", "blurb": "", "fallback": "", "topics": []}
    return json.dumps({"npcs": [ada | person]})


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("npcs.json", "{\n,}", "npcs.json: line 2, column 1: expected valid JSON"),
        ("npcs.json", "[]", "npcs.json: expected an object"),
        ("npcs.json", script(cost="dear"), 'npcs[0].cost: expected a valid number, not "dear"'),
        ("npcs.json", script(gone_at="Monday"), "npcs[0].gone_at: expected a time like"),
        ("npcs.json", script(topics=[{"id": "t"}]), "npcs[0].topics[0].answer: expected this key"),
        (
            "npcs.json",
            script(topics=[{"id": "t", "answer": "", "triggers": ["("]}]),
            "topics[0].triggers[0]: expected a regular expression",
        ),
        ("variants.json", '{"other": {}}', "variants.json: expected a variant named 'base'"),
        ("briefs/L3.md", "{{nobody}}", "briefs/L3.md: {{nobody}}: expected a parameter"),
        (
            "engagement.json",
            '{"services": [{"name": "a", "script": "../a.py"}]}',
            "engagement.json: services[0].script: expected a file in the case",
        ),
        ("briefs/L3.md", "\n", "the file is empty"),
        ("briefs/L3.md", "a\nb\0", "line 2: expected text, not a NUL"),
        ("catalog.toml", "title = ", "catalog.toml: expected valid TOML"),
        ("truth.json", "[" * 100_000, "truth.json: expected less deeply nested data"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_fault_is_refused_with_its_file_its_key_and_what_was_expected(
    case, name, content, problem
):
    (case / name).write_text(content)
    (found,) = problems(case)
    assert found.startswith(name) and problem in found


def test_all_faults_are_reported_together(case):
    (case / "grader.py").unlink()
    (case / "truth.json").write_bytes(b'{"caf\xe9": 1}')
    assert problems(case) == [
        "grader.py: expected this file, which is required",
        "truth.json: line 1: expected UTF-8 text; save it as UTF-8",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(case, encoding):
    for path in [*case.glob("*.json"), *case.glob("briefs/*")]:
        path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    saved, clean = CaseFolder(case).task("weak_ramp"), CaseFolder(FERRY).task("weak_ramp")
    assert (saved.script, task_text(saved, "L3")) == (clean.script, task_text(clean, "L3"))


@pytest.mark.parametrize(
    ("rules", "has", "lacks"),
    [
        ({}, "problem_brief.md", "delivery_note.md"),
        ({"rules": "v2"}, "time is limited", "problem_brief.md"),
        ({"rules": "v3"}, "delivery_note.md", "limited"),
    ],
)
def test_each_rule_set_has_its_own_instructions(case, rules, has, lacks):
    (case / "engagement.json").write_text(json.dumps(rules))
    text = task_text(CaseFolder(case).task(), "L3")
    assert has in text and lacks not in text
