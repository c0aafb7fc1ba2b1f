"""Open an attempt, and hand it over."""

import secrets
from tempfile import TemporaryFile

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from attempts import locks, log, selectors
from attempts.errors import Refused
from attempts.models import Attempt, Delivery, Event, Grade
from attempts.services import grading
from cases import blobs, runtime
from cases.models import CaseVersion
from sandbox import snapshot
from sandbox.folder import Folder, FolderError

LEFT_OUT_LISTED = 200


def pick_sealed(*, version: CaseVersion, user: User | None) -> str:
    """For an attempt that needs a task whose answer is not public. One that is new to the user."""
    met = Attempt.objects.filter(user=user, version__case=version.case_id) if user else ()
    if not (fresh := sorted(set(version.sealed) - {attempt.variant for attempt in met})):
        raise Refused(
            _("%(case)s has no unused sealed task. Draw some with `fdegym cases seal %(case)s`.")
            % {"case": version.case_id}
        )
    return str(secrets.choice(fresh))


def start_attempt(
    *, version: CaseVersion, variant: str, level: str, user: User | None, is_preview: bool = False
) -> Attempt:
    """Raises CaseError, CaseCodeFailed or SandboxUnavailable, and then leaves nothing behind."""
    mode = Attempt.Mode.PRACTICE if user else Attempt.Mode.COMMAND_LINE
    if version.unavailable_reason:
        raise Refused(version.unavailable_reason)
    if user and not is_preview and version.status == CaseVersion.Status.PAUSED:
        raise Refused(_("This case is paused."))
    attempt = Attempt(
        user=user,
        version=version,
        variant=variant,
        sealed=variant in version.sealed,
        level=level,
        mode=Attempt.Mode.PREVIEW if is_preview else mode,
        shows_cost=user is not None,
    )
    live = selectors.live_task(attempt=attempt)
    attempt.router = runtime.router_name(live.task.script.matcher)
    try:
        live.create(level)
        with transaction.atomic():
            attempt.save(force_insert=True)
            log.append(attempt, Event.Kind.STARTED, Event.Actor.LEARNER)
    except BaseException:
        Folder(live.home).destroy()
        raise
    return attempt


def hand_over(*, attempt: Attempt, actor: str = Event.Actor.LEARNER) -> Grade:
    """Freeze the workspace and queue its grading. Asked again, it returns the same grade."""
    live = selectors.live_task(attempt=attempt)
    with locks.workspace_lock(attempt):
        if not (grade := selectors.latest_grade(attempt=attempt)):
            with TemporaryFile() as archive:
                try:
                    plans = snapshot.pack({"workspace": live.workspace, "run": live.run}, archive)
                except FolderError as error:
                    raise Refused(str(error)) from None
                digest = blobs.put(archive)
            grade = _close(attempt, actor, digest, plans["workspace"])
    live.supervisor.stop()
    attempt.refresh_from_db()
    return grade


def _close(attempt: Attempt, actor: str, digest: str, plan: snapshot.Plan) -> Grade:
    with log.while_open(attempt):
        Attempt.objects.filter(pk=attempt.pk).update(
            status=Attempt.Status.HANDED_OVER, ended_at=timezone.now()
        )
        delivery = Delivery.objects.create(
            attempt=attempt, archive=digest, left_out=log.storable(plan.left_out[:LEFT_OUT_LISTED])
        )
        log.append(attempt, Event.Kind.HANDED_OVER, actor, {"delivery": digest})
        return grading.queue_grade(delivery=delivery)


def hand_over_and_grade(*, attempt: Attempt) -> Grade:
    """For a caller with no worker behind it. A grading that ended in a fault is tried afresh."""
    grade = hand_over(attempt=attempt)
    if grade.status == Grade.Status.ERROR:
        grade = grading.retry(attempt=attempt)
    return grading.finish_here(grade=grade)
