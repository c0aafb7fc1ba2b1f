"""A delivery is graded once, and a fault of the platform is never a score."""

import pytest
from django.utils import timezone

from attempts.errors import AttemptClosed
from attempts.models import Grade
from attempts.services import grading, lifecycle
from cases import blobs
from tests.attempts.pages.support import ask, person, start_ferry, write


@pytest.fixture
def attempt(db):
    return start_ferry(person())


def test_what_is_graded_is_the_frozen_copy(attempt, settings):
    grade = lifecycle.hand_over(attempt=attempt)
    rule = settings.DATA_FOLDER / "attempts" / str(attempt.pk) / "workspace/system/standby/rule.py"
    rule.write_text("broken(")
    assert lifecycle.hand_over(attempt=attempt) == grade
    assert grading.finish_here(grade=grade).result["incidents"] == []
    assert not grading.run_grade(grade_id=grade.pk)


def test_nothing_can_be_asked_or_saved_after_hand_over(attempt):
    lifecycle.hand_over(attempt=attempt)
    for act in (lambda: ask(attempt, "ravi", "Tide?"), lambda: write(attempt, "late", "")):
        with pytest.raises(AttemptClosed):
            act()


def test_a_lease_keeps_others_out_until_it_runs_out(attempt):
    grade = lifecycle.hand_over(attempt=attempt)
    Grade.objects.update(status="running", due_at=timezone.now().replace(year=2999))
    assert not grading.run_grade(grade_id=grade.pk)
    Grade.objects.update(due_at=timezone.now())
    assert grading.run_grade(grade_id=grade.pk)


def test_a_fault_is_retried_then_shown_and_a_later_retry_scores(attempt, settings):
    grade = lifecycle.hand_over(attempt=attempt)
    (stored,) = settings.DATA_FOLDER.glob(f"storage/**/*{grade.delivery.archive[-40:]}*")
    intact = stored.read_bytes()
    stored.write_bytes(intact[:-1])
    with pytest.raises(blobs.BlobDamaged), blobs.open_blob(grade.delivery.archive):
        pass
    grade = grading.finish_here(grade=grade)
    attempt.refresh_from_db()
    assert (grade.status, grade.tries, grade.net, attempt.grade) == ("error", 3, None, None)

    stored.write_bytes(intact)
    assert lifecycle.hand_over_and_grade(attempt=attempt).net == 0
    assert Grade.objects.count() == 2
