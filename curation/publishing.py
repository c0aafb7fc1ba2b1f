"""Publish a version once a scan finds nothing, or only what its curator has accepted."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Organisation, User
from attempts.errors import Refused
from cases import leaks, lifecycle, store
from cases.models import Case, CaseVersion
from curation import jobs, scope
from curation.models import Job

FINDINGS_KEPT = 300


def _check_audience(audience: int | None, actor: User | None) -> None:
    if audience and actor and not scope.audiences(user=actor).filter(pk=audience).exists():
        raise Refused(_("You can publish only to everyone or to an organisation of your own."))


def request(
    *,
    version: CaseVersion,
    organisation: Organisation | None,
    reason: str,
    real_names: str,
    actor: User,
) -> None:
    audience = organisation.pk if organisation else None
    _check_audience(audience, actor)
    lifecycle.check_publishable(version=version, reason=reason)
    Case.objects.filter(pk=version.case_id).update(real_names=real_names)
    jobs.queue(
        version=version, kind=Job.Kind.PUBLISH, actor=actor, organisation=audience, reason=reason
    )


def accept_findings(*, job: Job, reason: str, actor: User) -> None:
    """It is scanned again, and published if the findings are the same."""
    if "fingerprint" not in job.result or not reason.strip():
        raise Refused(_("Say why these findings are harmless."))
    accepted = {"accepted": job.result["fingerprint"], "accepted_because": reason}
    jobs.queue(version=job.version, kind=Job.Kind.PUBLISH, actor=actor, **job.arguments | accepted)


def scan_and_publish(job: Job, progress: jobs.Progress) -> None:
    version, arguments = job.version, job.arguments
    progress.begin(len(version.tasks) + 1)
    names = [line.strip() for line in version.case.real_names.splitlines()]
    found = leaks.scan([store.task(version, name) for name in version.tasks], names, progress.step)
    reason, fingerprint = arguments["reason"], leaks.fingerprint(found)
    if found and fingerprint != arguments.get("accepted"):
        kept = [finding.model_dump() for finding in found[:FINDINGS_KEPT]]
        progress.keep(findings=kept, count=len(found), fingerprint=fingerprint)
        return
    if found:
        reason += f" Accepted the scan's findings ({len(found)}): {arguments['accepted_because']}"
    organisation = Organisation.objects.filter(pk=arguments["organisation"]).first()
    if arguments["organisation"] and not organisation:
        raise Refused(_("That organisation no longer exists."))
    # Again, as another curator may have taken this job up.
    _check_audience(arguments["organisation"], job.actor)
    with transaction.atomic():
        progress.step()
        lifecycle.publish(
            version=version, organisation=organisation, reason=reason, actor=job.actor
        )
