"""A version's way from draft to retired. Each step is a curator's, and is audited."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Organisation, User
from cases.errors import CaseError
from cases.models import Case, CaseVersion

Status = CaseVersion.Status


def _locked(version: CaseVersion, *allowed: str) -> Case:
    case = Case.objects.select_for_update().get(pk=version.case_id)
    version.refresh_from_db()
    if version.status not in allowed:
        raise CaseError(_("This version is %s.") % version.get_status_display().lower())
    return case


def make_current(*, version: CaseVersion) -> None:
    """The one that it replaces is retired. Attempts on that one carry on."""
    listed = (Status.PUBLISHED, Status.PAUSED)
    others = CaseVersion.objects.filter(case=version.case_id, status__in=listed)
    others.exclude(pk=version.pk).update(status=Status.RETIRED)
    version.status = Status.PUBLISHED
    version.save(update_fields=["status"])
    Case.objects.filter(pk=version.case_id).update(current=version, follows_bundle=version.bundled)


def check_publishable(*, version: CaseVersion, reason: str) -> None:
    if version.is_purged:
        raise CaseError(_("This version is purged."))
    if not version.is_admitted and not reason.strip():
        raise CaseError(_("This version is not admitted. Give a reason for publishing it."))
    if version.case.ranks_sealed_only and version.is_ranked and not version.sealed:
        raise CaseError(_("This case ranks sealed tasks only. Seal some in this version first."))


@transaction.atomic
def publish(
    *, version: CaseVersion, organisation: Organisation | None, reason: str, actor: User | None
) -> None:
    """Only for a version that has been scanned: ``curation.publishing`` is the way in."""
    _locked(version, *Status.values)
    check_publishable(version=version, reason=reason)
    make_current(version=version)
    Case.objects.filter(pk=version.case_id).update(organisation=organisation)
    audience = organisation or "everyone"
    detail = f"To {audience}. {version.get_standing_display()}. {reason}"
    audit.record(actor=actor, action="publish", subject=version, detail=detail)


@transaction.atomic
def pause(*, version: CaseVersion, actor: User) -> None:
    _locked(version, Status.PUBLISHED)
    _move(version, Status.PAUSED, "pause", actor)
    Case.objects.filter(pk=version.case_id).update(follows_bundle=False)


@transaction.atomic
def resume(*, version: CaseVersion, actor: User) -> None:
    _locked(version, Status.PAUSED)
    make_current(version=version)
    audit.record(actor=actor, action="resume", subject=version)


@transaction.atomic
def retire(*, version: CaseVersion, actor: User) -> None:
    _locked(version, Status.DRAFT, Status.ADMITTED, Status.PUBLISHED, Status.PAUSED)
    _move(version, Status.RETIRED, "retire", actor)
    unlist(version=version)


def unlist(*, version: CaseVersion) -> None:
    Case.objects.filter(current=version).update(current=None, follows_bundle=False)


@transaction.atomic
def rank_sealed_only(*, case: Case, wanted: bool, actor: User) -> None:
    case.refresh_from_db()
    if wanted and not (case.current and case.current.sealed):
        raise CaseError(_("Seal some tasks in the published version first."))
    Case.objects.filter(pk=case.pk).update(ranks_sealed_only=wanted)
    action = "rank sealed tasks only" if wanted else "rank every task"
    audit.record(actor=actor, action=action, subject=case)


def _move(version: CaseVersion, status: str, action: str, actor: User) -> None:
    version.status = status
    version.save(update_fields=["status"])
    audit.record(actor=actor, action=action, subject=version)
