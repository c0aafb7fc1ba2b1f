"""Record a terminal as asciicast v2, with an absolute start time."""

import codecs
import json
import os
import time
from contextlib import suppress

from .limits import MIB

# A flood is thinned rather than allowed to use up the room for the rest of the attempt.
BYTES_PER_SECOND = 128 * 1024
FOLDER_BYTES = 64 * MIB
THINNED = "\r\n[output not recorded: too much at once]\r\n"


class Recording:
    def __init__(self, folder: str, name: str, actor: str, columns: int, rows: int) -> None:
        self._started = time.time()
        self._room = FOLDER_BYTES - sum(entry.stat().st_size for entry in os.scandir(folder))
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._second, self._allowance = 0, BYTES_PER_SECOND
        path = f"{folder}/{int(self._started * 1000)}-{name}.cast"
        self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
        header = {"version": 2, "width": columns, "height": rows, "title": name}
        self._write(
            {**header, "timestamp": int(self._started), "started": self._started, "actor": actor}
        )

    def output(self, data: bytes) -> None:
        if (second := int(time.time())) != self._second:
            self._second, self._allowance = second, BYTES_PER_SECOND
        if self._allowance > 0:
            self._allowance -= len(data)
            self._event("o", self._decoder.decode(data) + ("" if self._allowance > 0 else THINNED))

    def resize(self, columns: int, rows: int) -> None:
        self._event("r", f"{columns}x{rows}")

    def close(self) -> None:
        os.close(self._file)

    def _event(self, code: str, data: str) -> None:
        if self._room > 0:
            self._write([round(time.time() - self._started, 3), code, data])

    def _write(self, value: object) -> None:
        # A full disk must not take the terminal with it.
        with suppress(OSError):
            self._room -= os.write(self._file, json.dumps(value).encode() + b"\n")
