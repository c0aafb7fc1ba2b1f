"""Copy or pack an untrusted folder, keeping only what is safe to open elsewhere."""

import gzip
import posixpath
import tarfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Literal

from sandbox.folder import Folder, FolderError, Item, NotFound, printable
from sandbox.guest.layout import WORKSPACE
from sandbox.guest.limits import MIB

MAX_BYTES = 512 * MIB
MAX_ENTRIES = 100_000
MAX_LINK_HOPS = 40
# Stale bytecode could shadow the source that was really delivered.
IGNORED = frozenset({"__pycache__"})
Reason = Literal["outside_link", "special", "too_deep"]


class TooLarge(FolderError):
    pass


@dataclass(frozen=True)
class Plan:
    kept: list[Item]
    left_out: list[tuple[str, Reason]]


def plan(folder: Folder) -> Plan:
    items: list[Item] = []
    for item in folder.walk(IGNORED):
        items.append(_made_relative(item))
        if len(items) > MAX_ENTRIES:
            raise TooLarge(f"The workspace has more than {MAX_ENTRIES:,} files. Delete some.")
    if (size := sum(item.size for item in items)) > MAX_BYTES:
        largest = max(items, key=lambda item: item.size)
        raise TooLarge(
            f"The workspace holds {size >> 20:,} MiB and the limit is {MAX_BYTES >> 20} MiB. "
            f"The largest file is {printable(largest.path)!r} ({largest.size >> 20:,} MiB)."
        )
    links = {item.path: item.target for item in items if item.kind == "link"}
    result = Plan([], [])
    for item in items:
        if item.kind == "other":
            result.left_out.append((item.path, "special"))
        elif item.too_deep:
            result.left_out.append((item.path, "too_deep"))
        elif item.kind == "link" and not _stays_inside(item.path, links):
            result.left_out.append((item.path, "outside_link"))
        else:
            result.kept.append(item)
    return result


def _made_relative(item: Item) -> Item:
    """In a shell the workspace is at a fixed place, so a link to there is a link inside."""
    if item.kind != "link" or not f"{item.target}/".startswith(f"{WORKSPACE}/"):
        return item
    up = "../" * item.path.count("/")
    return replace(item, target=up + (item.target[len(WORKSPACE) :].lstrip("/") or "."))


def _stays_inside(path: str, links: Mapping[str, str]) -> bool:
    """Resolve as the kernel would: ``..`` after a link is not what the text suggests."""
    here: list[str] = []
    ahead, hops = path.split("/")[::-1], 0
    while ahead:
        name = ahead.pop()
        if name == "..":
            if not here:
                return False
            here.pop()
        elif name not in ("", "."):
            target = links.get("/".join([*here, name]))
            if target is None:
                here.append(name)
            elif not target or target.startswith("/") or (hops := hops + 1) > MAX_LINK_HOPS:
                return False
            else:
                ahead += target.split("/")[::-1]
    return True


class _Exactly:
    """Reads exactly the size that was planned, though the file may grow or shrink meanwhile."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, self._left = file, size

    def read(self, size: int = -1) -> bytes:
        size = self._left if size < 0 else min(size, self._left)
        self._left -= size
        data = self._file.read(size)
        if len(data) < size:
            raise FolderError("A file changed while it was being copied. Try again.")
        return data


def copy_items(items: Iterable[Item], source: Folder, target: Folder) -> None:
    for item in items:
        if item.kind == "folder":
            target.make_folder(item.path)
        elif item.kind == "link":
            target.link(item.path, item.target)
        else:
            with suppress(NotFound), source.open(item.path) as file:
                target.write(
                    item.path,
                    _Exactly(file, item.size),
                    executable=item.executable,
                    modified_ns=item.modified_ns,
                )


def copy(source: Folder, target: Folder) -> Plan:
    planned = plan(source)
    copy_items(planned.kept, source, target)
    return planned


def pack(folders: Mapping[str, Folder], out: IO[bytes]) -> dict[str, Plan]:
    """Write a tar.gz with each folder under its name."""
    plans = {name: plan(folder) for name, folder in folders.items()}
    with (
        gzip.GzipFile(filename="", fileobj=out, mode="wb", compresslevel=1, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as archive,
    ):
        for name, planned in plans.items():
            for item in planned.kept:
                member = tarfile.TarInfo(posixpath.join(name, item.path))
                member.mtime = max(0, item.modified_ns // 10**9)
                member.mode = 0o755 if item.executable or item.kind == "folder" else 0o644
                if item.kind == "file":
                    member.size = item.size
                    with suppress(NotFound), folders[name].open(item.path) as file:
                        archive.addfile(member, _Exactly(file, item.size))
                else:
                    member.type = tarfile.DIRTYPE if item.kind == "folder" else tarfile.SYMTYPE
                    member.linkname = item.target
                    archive.addfile(member)
    return plans


def unpack(packed: IO[bytes], target: Folder) -> None:
    with tarfile.open(fileobj=packed, mode="r|gz") as archive:
        for member in archive:
            if member.isdir():
                target.make_folder(member.name)
            elif member.issym():
                target.link(member.name, member.linkname)
            elif member.isfile() and (content := archive.extractfile(member)):
                target.write(
                    member.name,
                    content,
                    executable=bool(member.mode & 0o100),
                    modified_ns=int(member.mtime) * 10**9,
                )
