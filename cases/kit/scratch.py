"""Files that are shared with delivered code, which can put anything at any name."""

from __future__ import annotations

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .process import DeliveryFailed

FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
FILE = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A new folder that delivered code can read and write. Fill it before that code starts."""
    folder = Path(tempfile.mkdtemp()).resolve()
    # Delivered code may run as another user.
    folder.chmod(0o777)
    try:
        yield folder
    finally:
        # rmtree opens what it is given, and would wait for ever on a pipe in the folder's place.
        with suppress(OSError, RecursionError):
            if stat.S_ISDIR(folder.lstat().st_mode):
                shutil.rmtree(folder, ignore_errors=True)


def read_output(path: Path, max_bytes: int = 16_000_000) -> bytes:
    """A regular file that delivered code wrote, with no link anywhere in its path."""
    path = path.absolute()
    try:
        with ExitStack() as opened:
            descriptor = None
            for depth, name in enumerate(path.parts, 1):
                flags = FILE if depth == len(path.parts) else FOLDER
                descriptor = os.open(name, flags, dir_fd=descriptor)
                opened.callback(os.close, descriptor)
            if descriptor is None or not stat.S_ISREG(os.fstat(descriptor).st_mode):
                raise OSError
            with open(descriptor, "rb", closefd=False) as file:
                data = file.read(max_bytes + 1)
    except OSError:
        raise DeliveryFailed(f"left no ordinary file named {path.name}") from None
    if len(data) > max_bytes:
        raise DeliveryFailed(f"wrote far more to {path.name} than its input could account for")
    return data
