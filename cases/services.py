"""Bring cases in, admit them and give them back."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import transaction

from accounts import audit
from accounts.models import User
from cases import admission, archives, blobs, lifecycle, selectors, store
from cases.contents import Contents
from cases.errors import CaseError
from cases.format import CASE_ID, OLD_SNAPSHOT, CaseFolder
from cases.jobs import scratch_folder
from cases.models import Admission, Case, CaseVersion
from cases.reports import Report

Standing, Status = CaseVersion.Standing, CaseVersion.Status


def import_path(*, path: Path, case_id: str = "") -> CaseVersion:
    if path.is_dir():
        return import_folder(path=path, case_id=case_id)
    if not path.is_file():
        raise CaseError(f"{path}: expected a case's folder or archive, but there is none")
    with open(path, "rb") as archive:
        return import_archive(archive=archive, name=path.name, case_id=case_id)


def import_archive(
    *, archive: IO[bytes], name: str, case_id: str = "", actor: User | None = None
) -> CaseVersion:
    if case_id:
        _check_id(case_id)
    with scratch_folder() as scratch:
        path = archives.unpack_case(archive, name, scratch.root, case_id)
        return import_folder(path=path, actor=actor)


def _check_id(case_id: str) -> None:
    if not CASE_ID.fullmatch(case_id):
        raise CaseError(f"id {case_id!r}: expected 1 to 80 of a-z, 0-9 and _")


def import_folder(*, path: Path, case_id: str = "", actor: User | None = None) -> CaseVersion:
    """Store a case's files as a private draft. The same files give the same version."""
    path = path.resolve()
    if not any((path / name).exists() for name in archives.MARKERS):
        raise CaseError(f"{path}: expected a case folder, with engagement.json in it")
    if case_id:
        _check_id(case_id)
    case_id, contents = case_id or path.name, Contents(path)
    if known := CaseVersion.objects.filter(case_id=case_id, digest=contents.digest).first():
        if known.is_purged:
            raise CaseError(f"{case_id}: expected other files, as these were purged from this site")
        return known
    # A copy, so that what is checked, hashed and stored is one and the same.
    with scratch_folder() as scratch:
        case = CaseFolder(contents.copy_to(scratch.root / case_id))
        case.check()
        digest, fields = Contents(case.path).digest, _listing(case)
        fields["archive"] = store.put(case.path)
    with transaction.atomic():
        Case.objects.get_or_create(id=case_id)
        version, is_new = CaseVersion.objects.get_or_create(
            case_id=case_id, digest=digest, defaults=fields
        )
        if is_new:
            audit.record(actor=actor, action="import", subject=version)
    return version


def _listing(case: CaseFolder) -> dict[str, Any]:
    listing = case.catalog.model_dump(exclude={"read_only", "start_check"}) if case.catalog else {}
    return listing | {
        "title": case.title,
        "sponsor": case.sponsor,
        "matcher": case.task().script.matcher,
        "needs_model": case.engagement.llm,
        "levels": case.levels,
        "variants": list(case.variants),
    }


def open_archive(*, version: CaseVersion) -> IO[bytes]:
    """A tar.gz that imports as the same version. Sealed variants stay behind."""
    store.refuse_if_purged(version)
    return blobs.open_blob(version.archive)


def import_bundled(*, say: Callable[[str], None]) -> None:
    """A bundled case that does not load is reported, and the others are still imported."""
    for path in sorted(settings.CASE_LIBRARY.glob("*/engagement.json")):
        is_wanted = not settings.BUNDLED_CASES or path.parent.name in settings.BUNDLED_CASES
        if is_wanted and not OLD_SNAPSHOT.fullmatch(path.parent.name):
            try:
                _take_bundled(path.parent)
            except CaseError as error:
                say(f"Skipped the bundled case {path.parent.name}: {error}")


def _take_bundled(path: Path) -> None:
    """It is published unless a curator has decided otherwise about its case."""
    version = import_folder(path=path)
    case = version.case
    if version.bundled and (case.current_id == version.pk or not case.follows_bundle):
        return
    is_untouched = not case.versions.exclude(status__in=(Status.DRAFT, Status.ADMITTED)).exists()
    with transaction.atomic():
        version.bundled = True
        version.save(update_fields=["bundled"])
        _raise_standing(version, Standing.FULL)
        if is_untouched or (case.follows_bundle and not case.ranks_sealed_only):
            lifecycle.make_current(version=version)


@transaction.atomic
def publish_as_admitted(*, version: CaseVersion) -> None:
    """List a version as fully admitted, on the caller's word and with no scan."""
    _raise_standing(version, Standing.FULL)
    lifecycle.make_current(version=version)


def find_version(*, reference: str) -> CaseVersion:
    """``reference`` is a case's id, that with ``@`` and the start of a digest, or a folder."""
    case_id, _, digest = reference.partition("@")
    if os.sep not in reference and (case := Case.objects.filter(id=case_id).first()):
        if case.current and not digest:
            return case.current
        kept = case.versions.filter(digest__startswith=digest).exclude(status=Status.PURGED)
        if not Path(reference).is_dir() and (newest := kept.order_by("pk").last()):
            return newest
    if Path(reference).is_dir():
        return import_folder(path=Path(reference))
    raise CaseError(f"{reference!r} is neither a case in `fdegym cases list` nor a folder")


def check_version(
    *,
    version: CaseVersion,
    progress: Callable[[Report], None] = lambda report: None,
    step: Callable[[], None] = lambda: None,
) -> list[Report]:
    """Admit every task. ``progress`` hears of each task, and ``step`` of each strategy."""
    case, reports = store.case_folder(version), []
    for name in version.tasks:
        reports.append(admission.admit_task(store.task(version, name), step=step))
        keep_report(version=version, report=reports[-1])
        progress(reports[-1])
    admission.judge_together(case, reports[: len(version.variants)])
    with transaction.atomic():
        for report in reports:
            keep_report(version=version, report=report)
        _record_standing(version, _standing(case, reports))
    return reports


def check_part(
    *, version: CaseVersion, variant: str | None, patterns: Sequence[str] | None
) -> list[Report]:
    """For an author's quick rounds. A part proves nothing of the whole, so nothing is kept."""
    tasks = [store.task(version, name) for name in ([variant] if variant else version.tasks)]
    if patterns:
        return [admission.try_matching(task, patterns) for task in tasks]
    return [admission.admit_task(task) for task in tasks]


def check_task(*, version: CaseVersion, variant: str) -> None:
    keep_report(version=version, report=admission.admit_task(store.task(version, variant)))


def keep_report(*, version: CaseVersion, report: Report) -> None:
    with transaction.atomic():
        if selectors.unpurged_versions().filter(pk=version.pk).exists():
            fields = {"passed": report.passed, "report": report.model_dump(mode="json")}
            Admission.objects.update_or_create(
                version=version, variant=report.variant, defaults=fields
            )


def _standing(case: CaseFolder, reports: list[Report]) -> str:
    if case.catalog and all(report.passed for report in reports):
        return Standing.FULL
    return Standing.ANCHORS if all(report.meets_anchors for report in reports) else Standing.FAILED


def _record_standing(version: CaseVersion, standing: str) -> None:
    """Once a version has been listed, one bad run must not take its scores off the boards."""
    version.refresh_from_db()
    if version.status in (Status.DRAFT, Status.ADMITTED):
        version.standing, version.status = standing, Status.DRAFT
    _raise_standing(version, standing)


def _raise_standing(version: CaseVersion, standing: str) -> None:
    version.standing = max(version.standing, standing, key=Standing.values.index)
    if version.status == Status.DRAFT and version.is_admitted:
        version.status = Status.ADMITTED
    version.save(update_fields=["standing", "status"])
