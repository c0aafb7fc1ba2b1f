from argparse import Namespace
from pathlib import Path
from typing import Any

from accounts import audit
from cases import runtime, sealing, selectors, services
from cases.models import CaseVersion
from cases.reports import Report
from fdegym_site import installation
from fdegym_site.commands.output import CommandFailed, print_json, print_table, say
from sandbox.folder import Folder


def _described(version: CaseVersion) -> dict[str, Any]:
    return {
        "id": version.case_id,
        "title": version.title,
        "sector": version.sector,
        "variants": version.tasks,
        "sealed": version.sealed,
        "version": version.digest,
        "status": version.status,
        "admitted": version.is_admitted,
        "unavailable": version.unavailable_reason or None,
    }


def list_cases(arguments: Namespace) -> int:
    installation.set_up(say=say, with_cases=True)
    versions = selectors.operators_catalog()
    if arguments.json:
        print_json([_described(version) for version in versions])
    else:
        table = [
            [each.case_id, each.title, each.sector, _state(each), ", ".join(each.tasks)]
            for each in versions
        ]
        print_table([["ID", "TITLE", "SECTOR", "STATE", "VARIANTS"], *table])
    return 0


def _state(version: CaseVersion) -> str:
    unadmitted = "" if version.is_admitted else "not admitted"
    unavailable = version.unavailable_reason and "unavailable"
    return ", ".join(filter(None, (version.status, unadmitted, unavailable)))


def import_case(arguments: Namespace) -> int:
    installation.set_up(say=say, with_cases=True)
    version = services.import_path(path=Path(arguments.path), case_id=arguments.id)
    caveats = selectors.caveats(version=version)
    if arguments.json:
        print_json({**_described(version), "notes": caveats})
    else:
        print(f"{version} is stored ({_state(version)}).", *caveats, sep="\n")
        print(f"Check it with `fdegym cases check {version}`, and publish it in the admin.")
    return 0


def export(arguments: Namespace) -> int:
    installation.set_up(say=say, with_cases=True)
    version = services.find_version(reference=arguments.case)
    path = Path(arguments.output or f"{version.case_id}.tar.gz")
    # Whole or not at all, in case it replaces an earlier export.
    with services.open_archive(version=version) as archive:
        Folder(path.resolve().parent).write(path.name, archive)
    if arguments.json:
        print_json({"id": version.case_id, "version": version.digest, "path": str(path.resolve())})
    else:
        print(path)
    return 0


def seal(arguments: Namespace) -> int:
    installation.set_up(say=say, with_cases=True)
    version = _ready(services.find_version(reference=arguments.case))
    draws = sealing.seal(version=version, count=arguments.count, progress=_say_draw)
    names = [draw.name for draw in draws if not draw.dropped_for]
    audit.record(actor=None, action="seal", subject=version, detail=f"Asked for {len(names)}.")
    if arguments.json:
        print_json({"id": version.case_id, "sealed": names, "dropped": len(draws) - len(names)})
    else:
        print(f"New sealed tasks of {version}: {', '.join(names)}")
    return 0


def _say_draw(draw: sealing.Draw) -> None:
    say(
        f"Dropped {draw.name}: {draw.dropped_for}" if draw.dropped_for else f"Admitted {draw.name}."
    )


def _ready(version: CaseVersion) -> CaseVersion:
    if version.unavailable_reason:
        raise CommandFailed(f"{version.case_id}: {version.unavailable_reason}")
    if version.matcher != "regex":
        runtime.fetch_routing_model(say)
    return version


def check(arguments: Namespace) -> int:
    if bool(arguments.cases) == arguments.all:
        raise CommandFailed("name the cases to check, or give --all")
    installation.set_up(say=say, with_cases=True)
    versions = [services.find_version(reference=reference) for reference in arguments.cases]
    reports = []
    for version in versions or selectors.operators_catalog():
        if arguments.variant or arguments.only:
            reports += services.check_part(
                version=_ready(version), variant=arguments.variant, patterns=arguments.only
            )
        else:
            reports += services.check_version(version=_ready(version), progress=_say_progress)
    if arguments.json:
        print_json([report.model_dump(mode="json") for report in reports])
    else:
        for report in reports:
            _print_report(report)
    if failed := [
        f"{report.id}/{report.variant} ({', '.join(report.failed_rules)})"
        for report in reports
        if not report.passed
    ]:
        raise CommandFailed(f"admission failed for {', '.join(failed)}")
    return 0


def _say_progress(report: Report) -> None:
    say(f"Graded {len(report.entries)} strategies on {report.id}/{report.variant}.")


def _print_report(report: Report) -> None:
    print(f"{report.id}/{report.variant}: {'passed' if report.passed else 'FAILED'}")
    rows = [
        [
            "ok" if entry.passed else "FAIL",
            entry.name,
            "      -" if entry.uplift is None else f"{entry.uplift:7.4f}",
            entry.expected,
            entry.detail if not entry.passed or entry.kind == "walkthrough" else "",
        ]
        for entry in report.entries
    ]
    print_table(rows, indent="  ")
    for failed in (each for each in report.checks if not each.passed):
        print(f"  FAIL  {failed.name}: {failed.detail}")
    if report.checks:
        held = sum(each.passed for each in report.checks)
        print(f"  {held} of {len(report.checks)} other rules hold.")
    for note in report.notes:
        print(f"  Note: {note}")
