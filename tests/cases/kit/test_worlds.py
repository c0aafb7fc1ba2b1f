"""Parameters, files, seeded draws and edits."""

import ast
import datetime
import sys
from collections import Counter

import pytest

from cases import kit
from cases.contents import KIT
from cases.kit.seeded import MARKS
from tests.support import ROOT


@pytest.mark.parametrize("path", sorted(KIT.glob("*.py")), ids=lambda path: path.name)
def test_the_kit_needs_only_the_standard_library_of_python_3_9(path):
    for node in ast.walk(ast.parse(path.read_text(), feature_version=(3, 9))):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
        assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names


def test_the_reference_page_names_all_that_the_kit_offers():
    page = (ROOT / "docs" / "kit.md").read_text()
    assert [name for name in kit.__all__ if name not in page] == []


def test_parameters_are_the_running_variants_or_else_the_base(tmp_path, monkeypatch):
    assert kit.variant_parameters(tmp_path) == {}
    kit.write_json(tmp_path / "variants.json", {"base": {"seed": 1}})
    assert kit.variant_parameters(tmp_path) == {"seed": 1}
    monkeypatch.setenv("FDEGYM_VARIANT_PARAMS", '{"seed": 2}')
    assert kit.variant_parameters(tmp_path) == {"seed": 2}


def test_streams_repeat_and_differ_by_name():
    assert kit.stream(7, "calls").random() == kit.stream(7, "calls").random()
    assert kit.stream(7, "calls").random() != kit.stream(7, "staff").random()


@pytest.mark.parametrize("seed", [1, 2])
def test_a_deck_has_its_stated_mix_whatever_the_seed(seed):
    deck = kit.weighted_deck(kit.stream(seed), {"scam": 1, "honest": 9})
    assert Counter(deck.deal() for _ in range(50)) == {"scam": 5, "honest": 45}
    amounts = kit.lognormal_deck(kit.stream(seed), median=100, spread=1, size=5)
    assert sorted(amounts.deal() for _ in range(5))[2] == pytest.approx(100)


def test_only_evidence_gets_a_marked_id():
    ids = kit.marked_ids(kit.stream(1), map(str, range(200)), {"5", "9"})
    assert {old for old, new in ids.items() if new[-2:] in MARKS} == {"5", "9"}


def test_held_out_lines_are_the_lines_of_the_table(tmp_path):
    rows = [{"id": "A", "note": 'said "no", twice'}, {"note": "two\rlines", "id": "B"}]
    kit.write_table(tmp_path / "new" / "t.csv", rows)
    text = (tmp_path / "new" / "t.csv").read_bytes().decode()
    assert text == "\n".join(["id,note", *kit.table_lines(rows), ""])
    assert kit.read_table(tmp_path / "new" / "t.csv") == rows
    kit.write_table(tmp_path / "empty.csv", [], ["id"])
    assert (tmp_path / "empty.csv").read_text() == "id\n"


def test_templates_are_filled_and_other_files_copied_as_they_are(tmp_path):
    source, target = tmp_path / "customer", tmp_path / "workspace"
    kit.write_text(source / "docs" / "terms.md", "£{{fee}}, {{ not_ours }}\r\n")
    (source / "tool").write_bytes(b"\0\xff{{fee}}")
    (source / "tool").chmod(0o755)
    kit.copy_templates(source, target, {"fee": 5})
    assert (target / "docs" / "terms.md").read_bytes().decode() == "£5, {{ not_ours }}\r\n"
    assert (target / "tool").read_bytes() == b"\0\xff{{fee}}"
    assert (target / "tool").stat().st_mode & 0o100
    with pytest.raises(ValueError, match=r"customer/docs/terms.md: \{\{fee\}\} is not a parameter"):
        kit.copy_templates(source, target, {})
    with pytest.raises(FileNotFoundError):
        kit.copy_templates(tmp_path / "misspelt", target)


def test_an_edit_that_no_longer_fits_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["oracle.py", str(tmp_path)])
    path = kit.in_workspace("config.json")
    kit.write_json(path, {"limit": 1, "path": "a"})
    kit.update_json(path, path="b")
    kit.replace_once(path, "1", "2")
    assert kit.read_json(path) == {"limit": 2, "path": "b"}
    with pytest.raises(ValueError, match="0 times"):
        kit.replace_once(path, "1", "2")


@pytest.mark.parametrize("seed", range(5))
def test_dithered_flips_keep_to_their_expectation_for_each_key(seed):
    dither, heads = kit.Dither(kit.stream(seed)), {0.1: 0, 0.75: 0}
    for flips in range(1, 60):
        for chance in heads:
            heads[chance] += dither.flip(chance, chance)
            assert abs(heads[chance] - flips * chance) < 1


@pytest.mark.parametrize("seed", range(5))
def test_even_chances_leave_no_tenth_empty_for_any_key(seed):
    chance, tenths = kit.evenly(kit.stream(seed), 0.618034), {"a": set(), "b": set()}
    for _ in range(20):
        for key, seen in tenths.items():
            seen.add(int(10 * chance(key)))
    assert tenths == {"a": set(range(10)), "b": set(range(10))}


def test_weekdays_skip_the_weekend_and_stop_before_the_end():
    days = kit.weekdays(datetime.date(2026, 10, 30), datetime.date(2026, 11, 4))
    assert [day.day for day in days] == [30, 2, 3]
