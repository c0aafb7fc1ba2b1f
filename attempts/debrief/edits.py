"""The editor's saves, gathered into edits that each have a before and an after."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from attempts import changes, selectors
from attempts.models import Attempt, Event
from cases import blobs, world
from sandbox.folder import FolderError

# The editor saves as one types, so saves this close together are one edit.
SAME_EDIT = timedelta(seconds=60)


@dataclass(frozen=True)
class Stored:
    blob: str


@dataclass(frozen=True)
class Untouched:
    path: str


@dataclass
class Edit:
    """Numbered by its first save."""

    number: int
    began_at: datetime
    ended_at: datetime
    path: str
    before: Stored | Untouched | None
    after: Stored


def edits(*, attempt: Attempt) -> list[Edit]:
    made: list[Edit] = []
    earlier: list[Event] = []
    for event in attempt.events.all():
        if event.kind == Event.Kind.SAVED:
            path, after = event.data["path"], Stored(event.data["blob"])
            follows_a_save = bool(earlier) and earlier[-1].kind == Event.Kind.SAVED
            last = made[-1] if follows_a_save else None
            if last and last.path == path and event.at - last.began_at <= SAME_EDIT:
                last.ended_at, last.after = event.at, after
            else:
                before = _last_known(path, earlier)
                made.append(Edit(event.number, event.at, event.at, path, before, after))
        earlier.append(event)
    return made


def _last_known(path: str, earlier: list[Event]) -> Stored | Untouched | None:
    """Follows the file back through renames, its own or a folder's."""
    for event in reversed(earlier):
        data = event.data
        if event.kind == Event.Kind.SAVED and data["path"] == path:
            return Stored(data["blob"])
        if event.kind == Event.Kind.RENAMED and _within(path, data["to"]):
            path = data["path"] + path.removeprefix(data["to"])
        elif event.kind in (Event.Kind.RENAMED, Event.Kind.DELETED) and _within(path, data["path"]):
            return None
    return Untouched(path)


def _within(path: str, other: str) -> bool:
    return f"{path}/".startswith(f"{other}/")


def diff_of(*, attempt: Attempt, edit: Edit) -> changes.Diff:
    """Raises BlobDamaged."""
    return changes.diff(_content(attempt, edit.before), _content(attempt, edit.after))


def _content(attempt: Attempt, source: Stored | Untouched | None) -> bytes:
    limit = changes.DIFF_BYTES + 1
    if isinstance(source, Stored):
        with blobs.open_blob(source.blob) as file:
            return file.read(limit)
    if source:
        with suppress(FolderError):
            return world.built_world(selectors.task_of(attempt=attempt)).read(source.path, limit)
    return b""
