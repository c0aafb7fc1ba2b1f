"""Read an attempt's terminal recordings. A sandbox wrote them, so nothing in them is trusted."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import IO, Annotated

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from sandbox.folder import Folder, FolderError
from sandbox.guest.limits import MIB
from sandbox.guest.recording import FOLDER_BYTES

Frame = tuple[float, str, str]
MOST_RECORDINGS = 50
LINE_BYTES = 2 * MIB
# A second's output beyond this has scrolled away before anyone could read it.
CHARACTERS_PER_SECOND = 16_000
SHOWN_CHARACTERS = 6 * MIB
SIZE = re.compile(r"[1-9]\d{0,2}x[1-9]\d{0,2}")


class Header(BaseModel):
    width: Annotated[int, Field(ge=1, le=999)]
    height: Annotated[int, Field(ge=1, le=999)]
    title: Annotated[str, Field(max_length=100)]
    started: FiniteFloat


@dataclass(frozen=True)
class Recording:
    header: Header
    # Timed in seconds since the epoch.
    frames: list[Frame]


@dataclass
class Recordings:
    kept: list[Recording]
    shortened: bool = False


def read(folder: Folder) -> Recordings:
    """Oldest first. What cannot be read is left out."""
    found, room = Recordings([]), SHOWN_CHARACTERS
    try:
        items, count = folder.page(limit=MOST_RECORDINGS)
    except FolderError:
        return found
    found.shortened = count > len(items)
    for item in items:
        with suppress(FolderError, ValidationError), folder.open(item.path) as file:
            header = Header.model_validate_json(file.readline(LINE_BYTES))
            frames = []
            for frame in _thinned(_frames(file, header.started)):
                # Each frame costs some room of its own, however little it says.
                room -= len(frame[2]) + 20
                if room < 0:
                    found.shortened = True
                    break
                frames.append(frame)
            if frames:
                found.kept.append(Recording(header, frames))
    return found


def _frames(file: IO[bytes], started: float) -> Iterator[Frame]:
    latest = 0.0
    while file.tell() < FOLDER_BYTES and (line := file.readline(LINE_BYTES)):
        # The last line is cut short if the terminal was killed as it wrote.
        with suppress(ValueError, TypeError, OverflowError, RecursionError):
            at, code, data = json.loads(line)
            if isinstance(data, str) and (code == "o" or (code == "r" and SIZE.fullmatch(data))):
                latest = max(latest, min(float(at), 1e9))
                yield started + latest, code, data


def _thinned(frames: Iterator[Frame]) -> Iterator[Frame]:
    for _, second in groupby(frames, key=lambda frame: int(frame[0])):
        kept, room = [], CHARACTERS_PER_SECOND
        for at, code, data in reversed(list(second)):
            if code == "r":
                kept.append((at, code, data))
            elif room > 0:
                kept.append((at, code, data[-room:]))
                room -= len(data)
        yield from reversed(kept)
