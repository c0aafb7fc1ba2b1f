"""Where a case version's files are kept: an archive in storage, unpacked here on demand."""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings

from cases import blobs
from cases.errors import CaseError
from cases.format import CaseFolder, Task
from cases.jobs import scratch_folder
from cases.models import CaseVersion, SealedVariant
from sandbox import snapshot
from sandbox.folder import Folder


def put(path: Path) -> str:
    with TemporaryFile() as archive:
        snapshot.pack({path.name: Folder(path)}, archive)
        return blobs.put(archive)


def path_of(version: CaseVersion) -> Path:
    return Path(settings.DATA_FOLDER, "cases", version.digest, version.case_id)


def task(version: CaseVersion, variant: str) -> Task:
    case = case_folder(version)
    if variant not in version.sealed:
        return case.task(variant)
    parameters = SealedVariant.objects.get(version=version, name=variant).parameters
    return _sealed_task(case, variant, parameters)


@lru_cache(maxsize=256)
def _sealed_task(case: CaseFolder, variant: str, parameters: str) -> Task:
    return Task(case, variant, json.loads(parameters))


def forget() -> None:
    """Drop what this process has read of any version."""
    _read.cache_clear()
    _sealed_task.cache_clear()


def refuse_if_purged(version: CaseVersion) -> None:
    if version.is_purged:
        raise CaseError(f"{version} was purged, and its files are gone")


def case_folder(version: CaseVersion) -> CaseFolder:
    refuse_if_purged(version)
    path = path_of(version)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder() as scratch, blobs.open_blob(version.archive) as archive:
            snapshot.unpack(archive, scratch)
            # Losing this race is fine: the winner unpacked the same files.
            with suppress(OSError):
                (scratch.root / version.case_id).rename(path)
    return _read(path)


@lru_cache(maxsize=64)
def _read(path: Path) -> CaseFolder:
    return CaseFolder(path)
