"""Unpack a case from a zip or tar.gz, as people make them and as attackers do."""

import gzip
import re
import stat
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal

from cases.contents import LITTER
from cases.errors import CaseError
from sandbox.folder import Folder, FolderError, Readable, printable
from sandbox.guest.limits import MIB

PACKED_BYTES = 100 * MIB
UNPACKED_BYTES = 256 * MIB
MAX_FILES = 10_000
# Folders and litter are entries too, and a Mac adds one to each file.
MAX_ENTRIES = 3 * MAX_FILES
MARKERS = ("engagement.json", "npcs.json", "grader.py")
ZIP_END, ZIP_UTF8, ZIP_ENCRYPTED = b"PK\x05\x06", 0x800, 0x1
GB2312 = re.compile(rb"(?:[\x00-\x7f]|[\xa1-\xf7][\xa1-\xfe])*")
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, ValueError)
TOO_LARGE = f"expected at most {UNPACKED_BYTES // MIB} MiB when unpacked"
TOO_MANY = f"expected at most {MAX_FILES:,} files"


class _Refused(Exception):
    pass


@dataclass(frozen=True)
class _Member:
    name: str
    kind: Literal["file", "folder", "link", "copy", "other"]
    size: int
    executable: bool
    open: Callable[[], Any]
    target: str = ""


def unpack_case(archive: IO[bytes], name: str, into: Path, case_id: str = "") -> Path:
    """The case's folder. It is named ``case_id``, or else as in the archive or after it."""
    unpacked = Folder(into / "unpacked").create()
    try:
        _unpack(_members(archive), unpacked)
        inner = _find_case(unpacked)
    except (_Refused, FolderError) as error:
        raise CaseError(f"{name}: {error}") from None
    except (*DAMAGE, NotImplementedError) as error:
        raise CaseError(f"{name}: expected a whole zip or tar.gz archive ({error})") from None
    case_id = case_id or _as_id(inner.rpartition("/")[2] or name)
    if not case_id:
        raise CaseError(f"{name}: expected a folder or archive name with a-z or 0-9 for the id")
    (into / "case").mkdir()
    return (unpacked.root / inner).rename(into / "case" / case_id)


def _as_id(name: str) -> str:
    """Without what a browser adds to a second download."""
    name = re.sub(r"( ?\(\d+\))?(\.zip|\.tgz|\.tar( ?\(\d+\))?(\.gz)?)?$", "", name.lower())
    return re.sub(r"[^a-z0-9_]+", "_", name).strip("_")


def _members(archive: IO[bytes]) -> Iterator[_Member]:
    if archive.seek(0, 2) > PACKED_BYTES:
        raise _Refused(f"expected an archive of at most {PACKED_BYTES // MIB} MiB")
    archive.seek(0)
    start = archive.read(262)
    archive.seek(0)
    if start.startswith(b"PK"):
        return _zip_members(archive)
    if start.startswith(b"\x1f\x8b"):
        return _tar_members(gzip.GzipFile(fileobj=archive))
    # Safari takes the gzip off a download.
    if start.endswith(b"ustar"):
        return _tar_members(archive)
    raise _Refused("expected a zip or tar.gz archive")


def _zip_members(archive: IO[bytes]) -> Iterator[_Member]:
    # The count is in the last record. zipfile would read every entry before telling it.
    archive.seek(max(0, archive.seek(0, 2) - 66_000))
    _, found, end = archive.read().rpartition(ZIP_END)
    if found and len(end) >= 8 and struct.unpack_from("<H", end, 6)[0] > MAX_ENTRIES:
        raise _Refused(TOO_MANY)
    with zipfile.ZipFile(archive) as packed:
        if sum(entry.file_size for entry in packed.infolist()) > UNPACKED_BYTES:
            raise _Refused(TOO_LARGE)
        for entry in packed.infolist():
            name, mode = _zip_name(entry), entry.external_attr >> 16
            if entry.flag_bits & ZIP_ENCRYPTED:
                raise _Refused("expected an archive without a password")
            # The others can swell without bound inside one read.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise _Refused(f"{name}: expected the usual compression, Deflate")
            member = partial(_Member, name, size=entry.file_size, open=partial(packed.open, entry))
            if stat.S_ISLNK(mode):
                with packed.open(entry) as link:
                    yield member(kind="link", executable=False, target=link.read(4096).decode())
            elif name.endswith(("/", "\\")):
                yield member(kind="folder", executable=False)
            else:
                yield member(kind="file", executable=bool(mode & stat.S_IXUSR))


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8, and Chinese Windows its own code page, without saying so."""
    if not entry.flag_bits & ZIP_UTF8:
        with suppress(UnicodeError):
            written = entry.filename.encode("cp437")
            with suppress(UnicodeError):
                return written.decode()
            if GB2312.fullmatch(written):
                return written.decode("gbk")
    return entry.filename


class _Bounded:
    """tarfile reads a header of any size into memory, so the stream itself needs a limit."""

    def __init__(self, stream: Readable) -> None:
        self._stream, self.left = stream, MIB

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self.left -= len(data)
        if self.left < 0:
            raise _Refused(TOO_LARGE)
        return data


def _tar_members(stream: Readable) -> Iterator[_Member]:
    bounded: Any = _Bounded(stream)
    with tarfile.open(fileobj=bounded, mode="r|") as packed:
        for entry in packed:
            bounded.left += entry.size + 4096
            member = partial(
                _Member,
                entry.name,
                size=entry.size,
                executable=bool(entry.mode & stat.S_IXUSR),
                open=partial(packed.extractfile, entry),
                target=entry.linkname,
            )
            if entry.isfile() or entry.isdir():
                yield member(kind="file" if entry.isfile() else "folder")
            else:
                yield member(kind="link" if entry.issym() else "copy" if entry.islnk() else "other")
    # Only at the end does gzip compare its checksum.
    while bounded.read(65536):
        pass


def _inside(name: str) -> str:
    path = unicodedata.normalize("NFC", name.replace("\\", "/"))
    if path.startswith("/") or re.match(r"[A-Za-z]:", path) or ".." in path.split("/"):
        raise _Refused(f"{printable(name)}: expected a path inside the archive")
    return path.removeprefix("./").rstrip("/")


def _unpack(members: Iterator[_Member], folder: Folder) -> None:
    files = size = 0
    for count, member in enumerate(members, 1):
        path = _inside(member.name)
        is_wanted = path not in ("", ".") and not LITTER.search(path)
        size += member.size
        if is_wanted and member.kind == "copy":
            size += folder.item(_inside(member.target)).size
        files += is_wanted and member.kind != "folder"
        if size > UNPACKED_BYTES or files > MAX_FILES or count > MAX_ENTRIES:
            raise _Refused(TOO_LARGE if size > UNPACKED_BYTES else TOO_MANY)
        if is_wanted:
            _place(member, path, folder)


def _place(member: _Member, path: str, folder: Folder) -> None:
    if member.kind == "folder":
        folder.make_folder(path)
    elif member.kind == "link":
        folder.link(path, member.target)
    elif member.kind == "other":
        raise _Refused(f"{printable(path)}: expected a file, a folder or a link")
    else:
        copied = member.kind == "copy"
        with folder.open(_inside(member.target)) if copied else member.open() as content:
            folder.write(path, content, executable=member.executable)


def _find_case(unpacked: Folder) -> str:
    homes = {
        item.path.rpartition("/")[0]
        for item in unpacked.walk()
        if item.kind == "file" and item.name in MARKERS
    }
    outermost = sorted(
        home for home in homes if not any(str(up).strip(".") in homes for up in Path(home).parents)
    )
    if len(outermost) != 1:
        found = ", ".join(map(printable, outermost[:5])) or "none"
        raise _Refused(f"expected one folder with engagement.json in it, but found {found}")
    return outermost[0]
