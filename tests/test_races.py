"""Transactions that overlap, as they can on PostgreSQL. ``scripts/test-postgresql`` runs these."""

import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.utils import timezone

from accounts import forgetting, invitations, organisations, tokens
from accounts.errors import Refused as AccountRefused
from accounts.models import Invitation, Membership, Organisation, Token, User
from agents.coding import access, working
from agents.coding.models import Charge, Direction, SetUp
from attempts import log, signals
from attempts.debrief import exposure
from attempts.errors import Refused
from attempts.models import Attempt, Grade
from attempts.services import erasing, grading, lifecycle, timekeeping
from curation import jobs, regrading
from curation.models import Job
from leaderboard import keeping
from leaderboard.models import Practice
from studies.cohorts.roster.reading import Person
from studies.cohorts.services import people
from tests.attempts.pages.support import listed_case, person, recorded
from tests.studies.cohorts.support import School, till

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer."),
]
RESULT = {"uplift": 0.9, "uplift_net": 0.9, "resolved": True}


@contextmanager
def overlapping(first, second):
    """The block runs in ``first``'s transaction, once ``second`` has finished or is waiting.

    It is given whether ``second`` had to wait.
    """

    def other():
        try:
            second()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic(), connection.cursor() as cursor:
            first()
            future, waiting = pool.submit(other), False
            while not (waiting or future.done()):
                time.sleep(0.01)
                cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
                waiting = bool(cursor.fetchone()[0])
            yield waiting
        future.result()


def overlap(first, second):
    with overlapping(first, second) as waited:
        return waited


def locking(attempt):
    return partial(log.append, attempt, "waited", "learner")


def in_transaction(act, *arguments, **named):
    return partial(transaction.atomic(act), *arguments, **named)


def scores():
    return list(Practice.objects.filter(router="regex").values_list("scored", "total"))


def test_one_persons_result_does_not_wait_for_anothers():
    mill = listed_case()
    keeping.bring_up_to_date()
    ada, bo = (in_transaction(recorded, person(name), mill, 0.5) for name in ("ada", "bo"))
    assert not overlap(ada, bo)
    assert scores() == [(1, 50)] * 2


def test_two_results_of_one_person_are_both_counted():
    result = in_transaction(recorded, person(), listed_case())
    overlap(partial(result, 0.5), partial(result, 0.2, variant="secret_name"))
    assert scores() == [(2, 70)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_rebuild_beside_a_result_neither_loses_nor_repeats_it(order):
    result = in_transaction(recorded, person(), listed_case())
    result(0.2)
    overlap(*[partial(result, 0.5), partial(keeping.rebuild, case_id="mill")][::order])
    assert scores() == [(2, 50)]


def release(attempts):
    return partial(lifecycle.release_scores, attempts=attempts)


def regrade(attempts):
    job = Job.objects.create(version=attempts[0].version, kind="regrade", status="done")
    for attempt in attempts:
        job.proposals.create(attempt=attempt, replaces=attempt.grade, result=RESULT)
    return partial(regrading.apply, job=job, actor=person("root", is_superuser=True))


@pytest.mark.parametrize("change", [release, regrade])
def test_a_change_to_many_attempts_does_not_deadlock_with_a_change_to_one(change):
    ada, mill = person(), listed_case()
    attempts = [recorded(ada, mill, 0.5, score_held=change is release) for _ in range(2)]
    with overlapping(locking(attempts[1]), change(attempts)):
        signals.announce(attempts[1])
    assert scores() == [(2, 50 if change is release else 90)]


def test_one_persons_two_first_starts_at_a_case_do_not_deadlock(tmp_path):
    ada, version = person(), till(tmp_path)
    task = {"version": version, "variant": version.variants[0], "level": version.levels[0]}
    meet = partial(exposure.meet, user=ada, case_id=version.case_id)
    with overlapping(meet, partial(lifecycle.start_attempt, user=ada, **task)):
        recorded(ada, version, None, status="open", mode="assessment", first_exposure=True)
    assert sorted(ada.attempts.values_list("first_exposure", flat=True)) == [False, True]


def test_erasing_does_not_deadlock_with_a_grader():
    attempt = recorded(person(), listed_case(), None)
    erase = partial(erasing.erase, attempts=Attempt.objects.all())
    with overlapping(partial(Grade.objects.update, status="done", net=1, gross=1), erase):
        grading._make_current(attempt.delivery.grades.get())
    assert not Attempt.objects.exists() and not scores()


def test_the_clocks_beat_passes_over_a_locked_attempt():
    then, mill = timezone.now(), listed_case()
    timed = {"status": "open", "time_cap": timedelta(hours=1), "clock_seen_at": then}
    busy, free = (recorded(person(name), mill, None, **timed) for name in ("ada", "bo"))
    assert not overlap(locking(busy), timekeeping.beat)
    assert Attempt.objects.get(clock_seen_at__gt=then) == free


def test_two_workers_cannot_both_take_the_last_place_for_a_job(monkeypatch):
    monkeypatch.setattr(jobs, "AT_ONCE", 1)
    waiting = [Job.objects.create(version=listed_case(), kind="admit") for _ in range(2)]
    overlap(*(partial(jobs._claim, job.pk, uuid.uuid4()) for job in waiting))
    assert Job.objects.filter(status="running").count() == 1


def test_two_workers_cannot_both_take_the_last_place_for_a_turn(settings):
    settings.AGENT_TURNS_AT_ONCE, ada, mill = 1, person(), listed_case()
    attempts = [recorded(ada, mill, None, status="open") for _ in range(2)]
    waiting = [Direction.objects.create(attempt=each, due_at=timezone.now()) for each in attempts]
    overlap(*(partial(working._claim, each.pk, uuid.uuid4()) for each in waiting))
    assert Direction.objects.exclude(lease=None).count() == 1


def test_two_turns_cannot_both_spend_the_last_of_an_allowance():
    SetUp.objects.create(monthly_usd=1)
    ada, mill = person(), listed_case()

    def pay(attempt):
        turn = working._Turn(attempt, Direction.objects.none())
        turn.access = SimpleNamespace(prices=SimpleNamespace(of=lambda usage: 1))
        turn.loop = SimpleNamespace(transcript=SimpleNamespace(messages=[]))
        with suppress(Refused):
            turn.pay_ahead()

    attempts = [recorded(ada, mill, None, status="open") for _ in range(2)]
    overlap(*(partial(pay, attempt) for attempt in attempts))
    assert Charge.objects.count() == access.spent(attempt=attempts[0])["monthly_usd"] == 1


def test_two_requests_cannot_both_make_the_last_token(monkeypatch):
    monkeypatch.setattr(tokens, "MOST_OF_A_KIND", 1)
    make = partial(tokens.create, user=person(), name="Laptop", days=None)
    with pytest.raises(AccountRefused, match="tokens already"):
        overlap(make, make)
    assert Token.objects.count() == 1


def test_the_last_two_admins_cannot_both_go():
    admins = [person(name, is_superuser=True) for name in ("ada", "bo")]
    person("cy")
    with pytest.raises(AccountRefused, match="only admin"):
        overlap(*(partial(forgetting.forget, user=admin) for admin in admins))
    assert User.objects.filter(is_superuser=True).count() == 1


def test_the_last_two_owners_cannot_both_leave_and_nobodys_attempt_waits_on_them():
    acme, mill = Organisation.objects.create(name="Acme"), listed_case()
    *owners, member = (
        Membership.objects.create(organisation=acme, user=person(name), role=role)
        for name, role in (("ada", "owner"), ("bo", "owner"), ("cy", "member"))
    )
    check = partial(organisations.check_may_step_down, organisation=acme, user=owners[0].user)
    assert not overlap(check, in_transaction(recorded, member.user, mill, 1, organisation=acme))
    with pytest.raises(AccountRefused, match="only owner"):
        overlap(*(partial(organisations.remove, membership=o, actor=o.user) for o in owners))


def test_someone_who_is_removed_while_accepting_ends_up_joined_and_removed():
    school, bo = School(), person("bo")
    given = {"cohort": school.cohort, "actor": school.instructor, "site_url": ""}
    people.enrol(people=[Person("bo@example.org", "Bo")], **given)
    place, token = school.cohort.enrolments.get(), Invitation.objects.get().token
    begin_accepting = partial(Invitation.objects.update, made_an_account=True)
    with overlapping(begin_accepting, partial(people.remove, place=place, actor=school.instructor)):
        invitations.accept(token=token, user=bo)
    assert school.cohort.enrolments.exclude(removed_at=None).get().user == bo
