from argparse import Namespace

from cases import runtime, selectors, services
from cases.admission import Report
from fdegym_site import installation
from fdegym_site.commands.output import CommandFailed, print_json, print_table, say


def list_cases(arguments: Namespace) -> int:
    installation.set_up(say=say, with_cases=True)
    rows = [
        {"id": each.case_id, "title": each.title, "sector": each.sector, "variants": each.variants}
        for each in selectors.catalog()
    ]
    if arguments.json:
        print_json(rows)
    else:
        table = [[r["id"], r["title"], r["sector"], ", ".join(r["variants"])] for r in rows]
        print_table([["ID", "TITLE", "SECTOR", "VARIANTS"], *table])
    return 0


def check(arguments: Namespace) -> int:
    if bool(arguments.cases) == arguments.all:
        raise CommandFailed("name the cases to check, or give --all")
    installation.set_up(say=say, with_cases=True)
    versions = [services.find_version(reference=reference) for reference in arguments.cases]
    reports = []
    for version in versions or selectors.catalog():
        if version.matcher != "regex":
            runtime.fetch_routing_model(say)
        reports += services.check_version(version=version, progress=_say_progress)
    if arguments.json:
        print_json([report.model_dump(mode="json") for report in reports])
    else:
        for report in reports:
            _print_report(report)
    if failed := [f"{report.id}/{report.variant}" for report in reports if not report.passed]:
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
    print(
        f"  {sum(each.passed for each in report.checks)} of {len(report.checks)} other rules hold."
    )
    for note in report.notes:
        print(f"  Note: {note}")
