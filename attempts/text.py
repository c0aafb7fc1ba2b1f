"""Read a file's bytes as text, and write edited text back in the same encoding and line ends."""

import codecs
import difflib
import re
from collections import Counter
from dataclasses import dataclass

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
LINE_END = re.compile(r"\r\n|\r|\n")
ALIGNED_LINES = 3000


class CannotEncode(Exception):
    def __init__(self, character: str, encoding: str) -> None:
        super().__init__(character, encoding)
        self.character, self.encoding = character, encoding


@dataclass(frozen=True)
class Text:
    raw: str
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def text(self) -> str:
        """With every line end as a newline."""
        return LINE_END.sub("\n", self.raw)

    @property
    def line_end(self) -> str:
        """The most common one."""
        counts = Counter(LINE_END.findall(self.raw))
        return max(counts, key=counts.__getitem__, default="\n")

    def rewritten(self, text: str) -> bytes:
        """``text`` as this file would hold it. Lines that were not edited keep their own ends."""
        lines = LINE_END.split(text)
        ends = [self.line_end] * (len(lines) - 1) + [""]
        old_ends = LINE_END.findall(self.raw)
        if len(set(old_ends)) > 1:
            for old, new in _unchanged(LINE_END.split(self.raw)[:-1], lines[:-1]):
                ends[new] = old_ends[old]
            for index in range(1, len(lines) - 1):
                # These two would be read back as one line end.
                if (ends[index - 1], lines[index], ends[index]) == ("\r", "", "\n"):
                    ends[index] = "\r"
        joined = "".join(line + end for line, end in zip(lines, ends, strict=True))
        try:
            return self.mark + joined.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise CannotEncode(joined[error.start], self.encoding) from None


def _unchanged(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    shortest = min(len(old), len(new))
    start = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    end = next((i for i in range(shortest - start) if old[~i] != new[~i]), shortest - start)
    pairs = [(i, i) for i in range(start)]
    pairs += [(len(old) - i, len(new) - i) for i in range(1, end + 1)]
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if min(len(old), len(new)) <= ALIGNED_LINES:
        for a, b, size in difflib.SequenceMatcher(None, old, new).get_matching_blocks():
            pairs += [(start + a + i, start + b + i) for i in range(size)]
    return pairs


def decode(data: bytes, *, whole: bool = True) -> Text | None:
    """None if it is not text. Unless ``whole``, the data may stop in mid-character."""
    mark = next((mark for mark in MARKS if data.startswith(mark)), b"")
    # Latin-1 gives back any bytes unchanged, so a wrong guess harms nothing that is not edited.
    for encoding in [MARKS[mark]] if mark else ["utf-8", "cp1252", "latin-1"]:
        try:
            raw = codecs.getincrementaldecoder(encoding)().decode(data[len(mark) :], whole)
        except UnicodeDecodeError:
            continue
        return None if "\0" in raw else Text(raw, encoding, mark)
    return None
