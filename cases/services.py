"""Change the catalog: import cases and admit them."""

import os
from collections.abc import Callable
from pathlib import Path

from django.conf import settings

from cases import admission, store
from cases.contents import Contents
from cases.errors import CaseError
from cases.format import OLD_SNAPSHOT, CaseFolder
from cases.jobs import scratch_folder
from cases.models import Admission, Case, CaseVersion


def import_folder(*, path: Path) -> CaseVersion:
    """Store a case's files as a version, without putting it in the catalog."""
    path = path.resolve()
    if not any((path / name).exists() for name in ("engagement.json", "npcs.json", "grader.py")):
        raise CaseError(f"{path}: expected a case folder, with engagement.json in it")
    contents = Contents(path)
    if known := CaseVersion.objects.filter(case_id=path.name, digest=contents.digest).first():
        return known
    with scratch_folder() as scratch:
        return _store(contents.copy_to(scratch.root / path.name))


def _store(path: Path) -> CaseVersion:
    digest, case = Contents(path).digest, CaseFolder(path)
    case.check()
    listing = case.catalog.model_dump(exclude={"read_only", "start_check"}) if case.catalog else {}
    listing.update(
        title=case.title,
        sponsor=case.sponsor,
        matcher=case.task().script.matcher,
        levels=case.levels,
        variants=list(case.variants),
        archive=store.put(path),
    )
    Case.objects.get_or_create(id=case.id)
    return CaseVersion.objects.get_or_create(case_id=case.id, digest=digest, defaults=listing)[0]


def import_bundled(*, say: Callable[[str], None]) -> None:
    """A bundled case that does not load is reported, and the others are still imported."""
    for path in sorted(settings.CASE_LIBRARY.glob("*/engagement.json")):
        if not OLD_SNAPSHOT.fullmatch(path.parent.name):
            try:
                publish(version=import_folder(path=path.parent))
            except CaseError as error:
                say(f"Skipped the bundled case {path.parent.name}: {error}")


def publish(*, version: CaseVersion) -> None:
    Case.objects.filter(id=version.case_id).exclude(current=version).update(current=version)


def find_version(*, reference: str) -> CaseVersion:
    """``reference`` is a case's id or the path of its folder."""
    if os.sep not in reference and (case := Case.objects.filter(id=reference).first()):
        if case.current:
            return case.current
        if not Path(reference).is_dir():
            return case.versions.latest("created_at")
    if Path(reference).is_dir():
        return import_folder(path=Path(reference))
    raise CaseError(f"{reference!r} is neither a case in `fdegym cases list` nor a folder")


def check_version(
    *, version: CaseVersion, progress: Callable[[admission.Report], None]
) -> list[admission.Report]:
    reports = admission.admit_case(store.case_folder(version), progress)
    for report in reports:
        _keep(version, report)
    return reports


def check_task(*, version: CaseVersion, variant: str) -> None:
    _keep(version, admission.admit_task(store.case_folder(version).task(variant)))


def _keep(version: CaseVersion, report: admission.Report) -> None:
    Admission.objects.update_or_create(
        version=version,
        variant=report.variant,
        defaults={"passed": report.passed, "report": report.model_dump(mode="json")},
    )
