"""Embeddings kept on disk. It only saves time: if it is damaged or read-only, it is passed over."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

# About 200 MB.
MAX_ROWS = 100_000


class VectorCache:
    def __init__(self, path: Path, model: str) -> None:
        self._path, self._model = path, model

    def _key(self, text: str) -> bytes:
        """A hash, so that no line of a private case is left here."""
        return hashlib.sha256(f"{self._model}\n{text}".encode(errors="replace")).digest()

    def _open(self) -> "closing[sqlite3.Connection]":
        return closing(sqlite3.connect(self._path))

    def read(self, texts: Iterable[str]) -> dict[str, bytes]:
        found = {}
        with suppress(sqlite3.Error), self._open() as database:
            database.execute("BEGIN")
            for text in texts:
                query = "SELECT vector, checksum FROM vectors WHERE key = ?"
                row = database.execute(query, [self._key(text)]).fetchone()
                if row and isinstance(row[0], bytes) and zlib.crc32(row[0]) == row[1]:
                    found[text] = row[0]
        return found

    def write(self, vectors: Mapping[str, bytes]) -> None:
        rows = [(self._key(text), vector, zlib.crc32(vector)) for text, vector in vectors.items()]
        try:
            with self._open() as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors(key UNIQUE, vector, checksum)")
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
                oldest = "(SELECT max(rowid) FROM vectors) - ?"
                database.execute(f"DELETE FROM vectors WHERE rowid <= {oldest}", [MAX_ROWS])
        except sqlite3.OperationalError:
            return
        except sqlite3.DatabaseError:
            # Damaged. The next write starts a new one.
            with suppress(OSError):
                self._path.unlink()
