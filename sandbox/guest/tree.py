"""Walk a hostile folder by descriptor, so that no link is followed even if one is swapped in."""

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

MAX_DEPTH = 64


class Found(NamedTuple):
    path: str
    parent: int  # open only until the walk moves on
    name: str
    status: os.stat_result

    @property
    def too_deep(self) -> bool:
        return stat.S_ISDIR(self.status.st_mode) and self.path.count("/") + 1 >= MAX_DEPTH


def open_entry(parent: int | None, name: str, *, folder: bool) -> int:
    """Open a folder or a regular file, even one that was closed to us with ``chmod 000``."""
    # O_PATH opens nothing, so a FIFO or device is identified before it can block or act.
    handle = os.open(name, os.O_PATH | os.O_NOFOLLOW, dir_fd=parent)
    try:
        mode = os.fstat(handle).st_mode
        if folder and not stat.S_ISDIR(mode):
            raise NotADirectoryError(name)
        if not folder and not stat.S_ISREG(mode):
            raise IsADirectoryError(name)
        same_entry = f"/proc/self/fd/{handle}"
        needed = stat.S_IRWXU if folder else stat.S_IRUSR
        if mode & needed != needed:
            os.chmod(same_entry, stat.S_IMODE(mode) | needed)
        return os.open(same_entry, os.O_RDONLY)
    finally:
        os.close(handle)


def walk(folder: int, prefix: str = "", skip: frozenset[str] = frozenset()) -> Iterator[Found]:
    """Everything below an open folder, parents first. Entries that vanish are passed over."""
    for name in sorted(os.listdir(folder)):
        if name in skip:
            continue
        try:
            found = Found(prefix + name, folder, name, os.lstat(name, dir_fd=folder))
        except OSError:
            continue
        yield found
        if stat.S_ISDIR(found.status.st_mode) and not found.too_deep:
            try:
                child = open_entry(folder, name, folder=True)
            except OSError:
                continue
            try:
                yield from walk(child, found.path + "/", skip)
            finally:
                os.close(child)
