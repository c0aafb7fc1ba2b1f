"""``fdegym cases new``, and the case that it writes."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from cases import admission, runtime
from cases.authoring import create_case
from cases.contents import KIT
from cases.errors import CaseCodeFailed, CaseError
from cases.format import CaseFolder
from cases.jobs import Jobs
from cases.json_schemas import FILES
from tests.support import ROOT, model_folder


@pytest.fixture
def path(tmp_path):
    return create_case(case_id="fewer_miles", parent=tmp_path)


def fdegym(folder, *arguments):
    model_folder()
    command = [sys.executable, "-c", "from fdegym_site.cli import main; main()", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_new_case_passes_every_rule(tmp_path, monkeypatch):
    monkeypatch.setenv("FDEGYM_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    made = fdegym(tmp_path, "cases", "new", "fewer_miles", "--json")
    assert json.loads(made.stdout) == {"id": "fewer_miles", "path": str(tmp_path / "fewer_miles")}
    checked = fdegym(tmp_path, "cases", "check", "./fewer_miles", "--json")
    assert checked.returncode == 0, checked.stdout + checked.stderr
    reports = json.loads(checked.stdout)
    assert [(report["variant"], report["notes"]) for report in reports] == [
        ("base", []),
        ("second", []),
    ]
    again = fdegym(tmp_path, "cases", "new", "fewer_miles")
    assert (again.returncode, again.stdout, again.stderr.count("\n")) == (1, "", 1)
    assert "already exists" in again.stderr


def test_a_drawn_variant_passes_too(path, tmp_path):
    model_folder()
    base, empty = CaseFolder(path).task(), tmp_path / "empty"
    reply, _ = Jobs(base).call("draw", runtime.folder(empty).create().root, seed=1)
    report = admission.admit_task(replace(base, variant="drawn", parameters=reply["value"]))
    assert [each for each in (*report.entries, *report.checks) if not each.passed] == []


@pytest.mark.parametrize(
    ("shipped", "said"),
    [
        ("def decide(job): return job['km']", "the shipped code raised an error: KeyError: 'km'"),
        ("def decide(job): return 'phone'", "no less than the old code's"),
    ],
)
def test_a_broken_anchor_is_explained_and_never_scored(path, shipped, said):
    (path / "shipped" / "dispatch.py").write_text(shipped)
    with pytest.raises(CaseCodeFailed) as failure:
        admission.measure_anchors(CaseFolder(path).task())
    assert said in failure.value.for_operator()


def test_it_has_its_own_kit_and_a_schema_for_each_settings_file(path):
    assert {file.name for file in path.glob("kit/*")} == {file.name for file in KIT.glob("*.py")}
    (pointer,) = json.loads((path / ".vscode" / "settings.json").read_text())["json.schemas"]
    schemas = [pointer["url"], (path / "catalog.toml").read_text().split()[1]]
    for name in FILES.keys() - {"variants.json", "catalog.toml"}:
        schemas.append(json.loads((path / name).read_text())["$schema"])
    assert {json.loads((path / each).read_text())["title"] for each in schemas} == set(FILES)


@pytest.mark.parametrize("case_id", ["", "Fewer-Miles", "../up", "old_r2", "x" * 81, "a\n"])
def test_a_bad_id_writes_nothing(tmp_path, case_id):
    with pytest.raises(CaseError, match="expected 1 to 80 of a-z"):
        create_case(case_id=case_id, parent=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_an_existing_folder_is_left_alone(path):
    (path / "story.py").write_text("mine")
    with pytest.raises(CaseError, match="already exists"):
        create_case(case_id=path.name, parent=path.parent)
    assert (path / "story.py").read_text() == "mine"
