"""A study's way from draft to closed. Each step is a researcher's, and is audited."""

import hashlib
import json
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Organisation, User, new_token
from agents.coding import access
from attempts.errors import Refused
from cases import runtime
from cases.models import CaseVersion
from leaderboard import statistics
from studies.baselines import selectors
from studies.baselines.allocation import seeded_order
from studies.baselines.models import ConsentForm, Study, StudyTask
from studies.baselines.protocol import Arm, Protocol

FORMAT = 1


def _locked(study: Study, status: str) -> None:
    study.refresh_from_db(from_queryset=Study.objects.select_for_update())
    if study.status == status:
        return
    if status == Study.Status.DRAFT:
        raise Refused(_("This study has been launched, so its protocol is frozen."))
    raise Refused(_("This study is not running."))


def note(study: Study, actor: User, action: str, detail: str = "") -> None:
    audit.record(
        actor=actor,
        action=action,
        subject=f"study {study}",
        detail=detail,
        organisation=study.organisation,
    )


@transaction.atomic
def create(
    *, organisation: Organisation, title: str, protocol: Protocol, consent: str, actor: User
) -> Study:
    plan = protocol.model_dump(mode="json")
    study = Study.objects.create(organisation=organisation, title=title, plan=plan)
    ConsentForm.objects.create(study=study, number=1, text=consent)
    note(study, actor, "draft study")
    return study


@transaction.atomic
def revise(*, study: Study, title: str, protocol: Protocol, consent: str) -> None:
    _locked(study, Study.Status.DRAFT)
    study.title, study.plan = title, protocol.model_dump(mode="json")
    study.save(update_fields=["title", "plan"])
    study.consent_forms.update(text=consent)


@transaction.atomic
def discard(*, study: Study, actor: User) -> None:
    _locked(study, Study.Status.DRAFT)
    note(study, actor, "discard study")
    study.delete()


def _versions(study: Study) -> dict[str, CaseVersion]:
    offered = selectors.cases_open_to(organisation=study.organisation)
    return {each.case_id: each for each in offered.filter(case__in=study.protocol.cases)}


def _tutorial(study: Study) -> CaseVersion | None:
    return selectors.cases_open_to(organisation=study.organisation).filter(tutorial=True).first()


def obstacles(*, study: Study) -> list[str]:
    """What must be put right before a draft can be launched."""
    protocol, versions, found, unsealed = study.protocol, _versions(study), [], []
    for case_id in protocol.cases:
        about = {"case": case_id, "level": protocol.level}
        if not (version := versions.get(case_id)) or version.status != version.Status.PUBLISHED:
            found.append(_("%(case)s is not published now.") % about)
        elif version.unavailable_reason:
            found.append(f"{case_id}: {version.unavailable_reason}")
        elif protocol.level not in version.levels:
            found.append(_("%(case)s has no brief at %(level)s.") % about)
        elif len(version.sealed) < protocol.tasks_per_case:
            unsealed.append(case_id)
    if unsealed:
        text = _(
            "These have too few sealed tasks: %s. A curator can seal more on a case's page, or "
            "with “fdegym cases seal”."
        )
        found.append(text % ", ".join(unsealed))
    if not _tutorial(study):
        found.append(_("Participants begin with the tutorial, and none is published."))
    if Arm.AGENT in protocol.arms and not access.site_model():
        found.append(_("The built-in agent needs a language model, and an admin has set up none."))
    return found


@transaction.atomic
def launch(*, study: Study, actor: User) -> None:
    _locked(study, Study.Status.DRAFT)
    if found := obstacles(study=study):
        raise Refused(" ".join(found))
    for case_id, version in sorted(_versions(study).items()):
        drawn = sorted(version.sealed, key=lambda name: seeded_order(study.seed, case_id, name))
        for variant in drawn[: study.protocol.tasks_per_case]:
            router = runtime.router_name(version.matcher)
            StudyTask.objects.create(study=study, version=version, variant=variant, router=router)
    study.status, study.launched_at = Study.Status.RUNNING, timezone.now()
    study.tutorial = _tutorial(study)
    study.agent_model = access.site_model() if Arm.AGENT in study.protocol.arms else ""
    study.frozen = _document(study)
    study.save()
    note(study, actor, "launch study", f"Protocol SHA-256 {fingerprint(study=study)}")


def _document(study: Study) -> str:
    document = {
        "format": FORMAT,
        "title": study.title,
        "organisation": study.organisation.name,
        "launched_at": study.launched_at and study.launched_at.isoformat(),
        **study.plan,
        "seed": study.seed,
        "agent_model": study.agent_model,
        "tutorial": str(study.tutorial),
        "tasks": [
            {"task": str(task), "version": str(task.version), "router": task.router}
            for task in study.tasks.all()
        ],
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def fingerprint(*, study: Study) -> str:
    return hashlib.sha256(study.frozen.encode()).hexdigest()


@transaction.atomic
def reword_consent(*, study: Study, text: str, actor: User) -> None:
    _locked(study, Study.Status.RUNNING)
    latest = study.consent_forms.latest("number")
    if latest.text == text:
        raise Refused(_("The text is unchanged, so no new version was made."))
    ConsentForm.objects.create(study=study, number=latest.number + 1, text=text)
    note(study, actor, "reword consent", f"Version {latest.number + 1}")


@transaction.atomic
def replace_link(*, study: Study, actor: User) -> None:
    _locked(study, Study.Status.RUNNING)
    Study.objects.filter(pk=study.pk).update(join_token=new_token())
    note(study, actor, "replace study link")


@transaction.atomic
def close(*, study: Study, actor: User) -> None:
    """Nobody joins or starts a task afterwards. Open attempts can be finished."""
    _locked(study, Study.Status.RUNNING)
    study.status, study.closed_at = Study.Status.CLOSED, timezone.now()
    study.save(update_fields=["status", "closed_at"])
    note(study, actor, "close study")


@dataclass(frozen=True)
class Reach:
    people: int
    per_arm: int
    # None with too few people or scenarios for any interval.
    difference: float | None
    lacks_scenarios: bool
    is_planned: bool


def reach(*, protocol: Protocol) -> list[Reach]:
    """The smallest gap to a model that the planned sample could find, and samples near it."""
    planned, found = protocol.planned_people, []
    lacks_scenarios = len(protocol.cases) < statistics.FEWEST
    for people in sorted({max(1, planned // 2), planned, planned * 2, planned * 4}):
        per_arm = people // len(protocol.arms)
        difference = statistics.detectable_difference(
            people=per_arm,
            tasks_each=protocol.tasks_each,
            scenarios=len(protocol.cases),
            tasks_per_scenario=protocol.tasks_per_case,
        )
        found.append(Reach(people, per_arm, difference, lacks_scenarios, people == planned))
    return found
