import pytest

from attempts.errors import Refused
from attempts.services import lifecycle
from cases import sealing, services, store
from cases.errors import CaseError
from cases.strategies import REFERENCE
from tests.attempts.pages.support import apply_reference, finish, person
from tests.tiny_case import GRADER, write_case

pytestmark = pytest.mark.django_db


def sealed(tmp_path, count, changes=None):
    version = services.import_folder(path=write_case(tmp_path, changes))
    return version, sealing.seal(version=version, count=count, progress=lambda draw: None)


def rules_of(version):
    return [store.task(version, name).parameters["rule"] for name in version.sealed]


def test_sealed_tasks_are_admitted_and_played_and_nobody_gets_one_twice(tmp_path):
    version, _ = sealed(tmp_path, 2)
    assert [each.passed for each in version.admissions.all()] == [True, True]
    ada = person()
    for _ in range(2):
        variant = lifecycle.pick_sealed(version=version, user=ada)
        attempt = lifecycle.start_attempt(version=version, variant=variant, level="L0", user=ada)
    with pytest.raises(Refused, match="no unused sealed task"):
        lifecycle.pick_sealed(version=version, user=ada)
    apply_reference(attempt)
    assert (finish(attempt).grade.net, attempt.sealed) == (1, True)
    assert attempt.task_number in (3, 4)


def test_a_corrected_version_gets_the_same_draws_and_another_installation_does_not(
    tmp_path, settings
):
    first, corrected = (sealed(tmp_path, 1, {"README": text})[0] for text in "ab")
    settings.SECRET_KEY = "another installation's"
    elsewhere, _ = sealed(tmp_path, 1, {"README": "c"})
    assert rules_of(first) == rules_of(corrected) != rules_of(elsewhere)


def test_the_anchors_are_measured_and_not_taken_from_the_grader(tmp_path):
    grader = GRADER + 'def judge(p): return p["score"] * (1 + 6 * (len(PARAMETERS["rule"]) > 4))'
    version, _ = sealed(tmp_path, 1, {"grader.py": grader})
    parameters = store.task(version, version.sealed[0]).parameters
    assert (parameters["kpi_baseline"], parameters["kpi_oracle"]) == (0, 700)


def test_a_draw_that_fails_is_dropped_and_the_next_is_tried(tmp_path, monkeypatch):
    monkeypatch.setattr(sealing, "seed_for", lambda case_id, number: number)
    draw = (
        "import random\ndef draw(rng):\n"
        "    number = next(n for n in range(9) if random.Random(n).getstate() == rng.getstate())\n"
        "    return [0, {'rule': 'blue'}, {'rule': 'red', 'seed': 2}, {}, {'rule': 'new'}][number]"
    )
    version, draws = sealed(tmp_path, 1, {"draw.py": draw})
    reasons = [each.dropped_for for each in draws]
    assert reasons[:2] == ["it repeats another task", "it failed admission: other variants"]
    assert reasons[2] and rules_of(version) == ["new"]


def test_a_draw_file_that_never_works_is_given_up_on(tmp_path):
    with pytest.raises(CaseError, match=r"gave up after 6 draws.*ZeroDivisionError"):
        sealed(tmp_path, 10, {"draw.py": "def draw(rng): return 1 / 0"})


def test_a_dropped_draw_names_the_script_that_failed(tmp_path):
    def stop_at_the_first(draw):
        raise InterruptedError(draw.dropped_for)

    cheat = {"bypasses/copy.py": (write_case(tmp_path) / REFERENCE).read_text()}
    version = services.import_folder(path=write_case(tmp_path, cheat))
    with pytest.raises(InterruptedError, match=r"failed admission: bypass \(bypasses/copy.py\)"):
        sealing.seal(version=version, count=1, progress=stop_at_the_first)
