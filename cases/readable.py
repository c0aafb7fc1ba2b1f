"""The words in a folder's files, whatever holds them: for searching, not for showing."""

import codecs
import gzip
import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from sandbox.folder import Folder, printable
from sandbox.guest.limits import MIB

FILE_BYTES = 64 * MIB
NESTING = 2
# Pictures, PDFs and archives that we do not open. Their bytes say nothing of their words.
OPAQUE = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"7z\xbc", b"Rar!", b"\xfd7zXZ", b"PAR1")
ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
# Word and Excel split one word over several of these.
XML_RUN = re.compile(r"</?(?:w:)?(?:r|t|rPr|b|i|lang|rFonts|sz|proofErr)\b[^>]*>")


def texts_in(
    folder: Folder, named: re.Pattern[str] | None = None
) -> Iterator[tuple[str, str | None]]:
    """Each file's path and text, which is None if it could not be read."""
    for item in folder.walk():
        if item.kind == "file" and (not named or named.search(item.path)):
            content = folder.read(item.path, FILE_BYTES + 1)
            yield from _texts(printable(item.path), content, NESTING)


def _texts(path: str, content: bytes, depth: int) -> Iterator[tuple[str, str | None]]:
    is_packed = content.startswith((b"PK\x03\x04", b"\x1f\x8b"))
    if len(content) > FILE_BYTES or content.startswith(OPAQUE) or (is_packed and not depth):
        yield path, None
    elif not is_packed:
        yield path, _decoded(path, content)
    else:
        try:
            for inner, unpacked in _unpacked(content):
                yield from _texts(path + inner, unpacked, depth - 1)
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError):
            yield path, None


def _unpacked(content: bytes) -> Iterator[tuple[str, bytes]]:
    if not content.startswith(b"PK"):
        yield "", gzip.GzipFile(fileobj=io.BytesIO(content)).read(FILE_BYTES + 1)
        return
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        entries = packed.infolist()
        is_deflated = all(entry.compress_type <= zipfile.ZIP_DEFLATED for entry in entries)
        if not is_deflated or sum(entry.file_size for entry in entries) > FILE_BYTES:
            raise ValueError
        for entry in entries:
            with packed.open(entry) as file:
                yield f"/{entry.filename}", file.read(entry.file_size)


def _decoded(path: str, content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", "replace")
    elif b"\0" in content:
        # A database keeps its text as UTF-8 between other bytes.
        text = content.decode(errors="replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("cp1252", "replace")
    if path.endswith((".xml", ".html", ".htm")):
        text = html.unescape(XML_RUN.sub("", text))
    return printable(ESCAPE.sub(lambda found: chr(int(found[1], 16)), text))
