"""What differs between two versions of a case."""

from dataclasses import dataclass

from attempts import changes
from cases import selectors, store
from cases.models import CaseVersion
from sandbox.folder import Folder

FILES_SHOWN = 60


@dataclass(frozen=True)
class Moved:
    variant: str
    strategy: str
    before: float | None
    after: float | None


@dataclass(frozen=True)
class Comparison:
    files: list[tuple[changes.Change, changes.Diff]]
    more_files: int
    # None unless both versions have admission reports.
    scores: list[Moved] | None


def compare(*, before: CaseVersion, after: CaseVersion) -> Comparison:
    old, new = (Folder(store.case_folder(version).path) for version in (before, after))
    changed = changes.between(old, new)
    files = [(each, changes.diff_file(old, new, each.path)) for each in changed[:FILES_SHOWN]]
    then, now = _uplifts(before), _uplifts(after)
    moved = [Moved(*key, then[key], now[key]) for key in now if then.get(key, now[key]) != now[key]]
    return Comparison(files, len(changed) - len(files), moved if then and now else None)


def _uplifts(version: CaseVersion) -> dict[tuple[str, str], float | None]:
    reports = selectors.admission_reports(version=version)
    return {
        (report.variant, each.name): each.uplift for report in reports for each in report.entries
    }
