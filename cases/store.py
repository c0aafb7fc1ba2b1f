"""Where a case version's files are kept: an archive in storage, unpacked here on demand."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings

from cases import blobs
from cases.format import CaseFolder
from cases.jobs import scratch_folder
from cases.models import CaseVersion
from sandbox import snapshot
from sandbox.folder import Folder


def put(path: Path) -> str:
    with TemporaryFile() as archive:
        snapshot.pack({path.name: Folder(path)}, archive)
        return blobs.put(archive)


def case_folder(version: CaseVersion) -> CaseFolder:
    home = settings.DATA_FOLDER / "cases" / version.digest
    path = home / version.case_id
    if not path.exists():
        home.mkdir(parents=True, exist_ok=True)
        with scratch_folder() as scratch, blobs.open_blob(version.archive) as archive:
            snapshot.unpack(archive, scratch)
            # Losing this race is fine: the winner unpacked the same files.
            with suppress(OSError):
                (scratch.root / version.case_id).rename(path)
    return _read(path)


@lru_cache(maxsize=64)
def _read(path: Path) -> CaseFolder:
    return CaseFolder(path)
