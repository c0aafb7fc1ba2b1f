"""Read the catalog."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import F, Q, QuerySet, When

from accounts.models import Organisation
from cases import runtime, store
from cases.models import Admission, Case, CaseVersion, Difficulty
from cases.reports import Report


def catalog() -> QuerySet[CaseVersion]:
    """The current version of each listed case, whoever it is for, the gentlest first."""
    listed = CaseVersion.objects.filter(case__current=F("pk")).select_related("case")
    steps = [When(difficulty=name, then=rank) for rank, name in enumerate(Difficulty.values)]
    return listed.order_by("-tutorial", models.Case(*steps, default=len(steps)), "title")


def catalog_for(*, user: AbstractBaseUser | AnonymousUser) -> QuerySet[CaseVersion]:
    visible = Q(case__organisation=None)
    if user.is_authenticated:
        visible |= Q(case__organisation__in=Organisation.objects.filter(members=user.pk))
    return catalog().filter(visible)


def unpurged_versions() -> QuerySet[CaseVersion]:
    return CaseVersion.objects.exclude(status=CaseVersion.Status.PURGED)


def newest_version(*, case_id: str) -> CaseVersion | None:
    """Where work on a case goes on. Retired versions are passed over."""
    alive = unpurged_versions().exclude(status=CaseVersion.Status.RETIRED)
    return alive.filter(case=case_id).order_by("pk").last()


def operators_catalog() -> list[CaseVersion]:
    """Each case's current version, or failing that its newest draft."""
    unlisted = Case.objects.filter(current=None).order_by("id").values_list("id", flat=True)
    return [*catalog(), *filter(None, (newest_version(case_id=each) for each in unlisted))]


def admission_report(*, version: CaseVersion, variant: str) -> Report | None:
    found = Admission.objects.filter(version=version, variant=variant).first()
    return Report.model_validate(found.report) if found else None


def admission_reports(*, version: CaseVersion) -> list[Report]:
    stored = dict(version.admissions.values_list("variant", "report"))
    return [Report.model_validate(stored[name]) for name in version.tasks if name in stored]


def caveats(*, version: CaseVersion) -> list[str]:
    """What a curator should know about how this version plays on this installation."""
    script, found = store.task(version, "base").script, []
    if version.unavailable_reason:
        found.append(version.unavailable_reason)
    router = runtime.router_name(script.matcher)
    if script.matcher == "llm" and router != "llm":
        found.append("It was written for a language model. Without one, routing is approximate.")
    shut = [
        f"{person.id}/{topic.id}"
        for person in script.people
        for topic in person.topics
        if topic.gate and not topic.requires and router != "llm"
    ]
    if shut:
        found.append(f"These gates need a language model, and cannot open: {', '.join(shut)}.")
    return found
