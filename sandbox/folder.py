"""Touch a folder that untrusted code can change at any moment.

Every path is opened one name at a time from the root's descriptor. No link is ever followed,
nothing but a regular file is opened, and no size is trusted.
"""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Protocol

from sandbox.guest import tree

Kind = Literal["file", "folder", "link", "other"]


class Readable(Protocol):
    def read(self, size: int = -1, /) -> bytes: ...


class FolderError(Exception):
    """Something about the path; the text is fit to show."""


class NotFound(FolderError):
    pass


@dataclass(frozen=True)
class Item:
    path: str
    kind: Kind
    size: int
    modified_ns: int
    executable: bool = False
    target: str = ""
    too_deep: bool = False

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def printable(path: str) -> str:
    """A name need not be UTF-8, but a message or a database row must be."""
    return path.encode(errors="replace").decode()


def split(path: str) -> list[str]:
    names = [name for name in path.split("/") if name not in ("", ".")]
    if path.startswith("/") or ".." in names or "\0" in path:
        raise FolderError(f"{printable(path)!r} is not a path inside the workspace.")
    if len(names) > tree.MAX_DEPTH:
        raise FolderError(f"Folders can be nested {tree.MAX_DEPTH} deep at most.")
    return names


def _item(found: tree.Found) -> Item:
    mode, target = found.status.st_mode, ""
    kinds: dict[int, Kind] = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}
    kind = kinds.get(stat.S_IFMT(mode), "other")
    if kind == "link":
        with suppress(OSError):
            target = os.readlink(found.name, dir_fd=found.parent)
    return Item(
        path=found.path,
        kind=kind,
        size=found.status.st_size if kind == "file" else 0,
        modified_ns=found.status.st_mtime_ns,
        executable=kind == "file" and bool(mode & stat.S_IXUSR),
        target=target,
        too_deep=found.too_deep,
    )


class Folder:
    def __init__(self, root: Path, owner: int | None = None) -> None:
        """What is created belongs to ``owner``, so that a sandbox can change it."""
        self.root, self._owner = root, owner

    def create(self) -> "Folder":
        self.root.mkdir(parents=True, exist_ok=True)
        self._give(str(self.root), None)
        return self

    def _give(self, name: str, parent: int | None) -> None:
        if self._owner is not None:
            os.chown(name, self._owner, self._owner, dir_fd=parent, follow_symlinks=False)

    @contextmanager
    def _open(self, path: str, names: list[str], *, create: bool = False) -> Iterator[int]:
        """The folder at ``names``. Errors inside the block are reported against ``path``."""
        shown, folder = repr(printable(path)), None
        try:
            folder = tree.open_entry(None, str(self.root), folder=True)
            for name in names:
                if create:
                    with suppress(FileExistsError):
                        os.mkdir(name, 0o755, dir_fd=folder)
                        self._give(name, folder)
                parent, folder = folder, tree.open_entry(folder, name, folder=True)
                os.close(parent)
            yield folder
        except FileNotFoundError:
            raise NotFound(f"{shown} does not exist.") from None
        except NotADirectoryError:
            raise FolderError(f"{shown} leads through a link or a file, not a folder.") from None
        except IsADirectoryError:
            raise FolderError(f"{shown} is not a regular file.") from None
        except UnicodeError:
            raise FolderError(f"{shown} is not a valid name.") from None
        except OSError as error:
            raise FolderError(f"{shown}: {error.strerror}.") from error
        finally:
            if folder is not None:
                os.close(folder)

    @contextmanager
    def _parent(self, path: str, *, create: bool = False) -> Iterator[tuple[int, str]]:
        if not (names := split(path)):
            raise FolderError("Give the name of a file or folder.")
        with self._open(path, names[:-1], create=create) as parent:
            yield parent, names[-1]

    def item(self, path: str) -> Item:
        with self._parent(path) as (parent, name):
            status = os.lstat(name, dir_fd=parent)
            return _item(tree.Found("/".join(split(path)), parent, name, status))

    def exists(self, path: str) -> bool:
        try:
            self.item(path)
        except NotFound:
            return False
        return True

    def page(self, path: str = "", *, offset: int = 0, limit: int = 500) -> tuple[list[Item], int]:
        """One page of a folder, folders first, and how many entries it has in all."""
        names = split(path)
        with self._open(path, names) as folder, os.scandir(folder) as entries:
            order = sorted(
                (not entry.is_dir(follow_symlinks=False), entry.name.casefold(), entry.name)
                for entry in entries
            )
            items = []
            for *_, name in order[offset : offset + limit]:
                with suppress(FileNotFoundError):
                    status = os.lstat(name, dir_fd=folder)
                    items.append(_item(tree.Found("/".join([*names, name]), folder, name, status)))
            return items, len(order)

    def walk(self, skip: frozenset[str] = frozenset()) -> Iterator[Item]:
        with self._open("", []) as root:
            yield from map(_item, tree.walk(root, skip=skip))

    def open(self, path: str) -> IO[bytes]:
        with self._parent(path) as (parent, name):
            return os.fdopen(tree.open_entry(parent, name, folder=False), "rb")

    def read(self, path: str, limit: int) -> bytes:
        """At most ``limit`` bytes from the start."""
        with self.open(path) as file:
            return file.read(limit)

    def write(
        self,
        path: str,
        content: bytes | Readable,
        *,
        executable: bool = False,
        modified_ns: int | None = None,
        durable: bool = False,
    ) -> None:
        """Replace the file whole or not at all. A link at ``path`` is replaced, not followed."""
        with self._parent(path, create=True) as (parent, name):
            draft = f".saving-{secrets.token_hex(8)}"
            handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=parent)
            try:
                with os.fdopen(handle, "wb") as file:
                    if isinstance(content, bytes):
                        file.write(content)
                    else:
                        shutil.copyfileobj(content, file)
                    file.flush()
                    os.fchmod(handle, 0o755 if executable else 0o644)
                    if self._owner is not None:
                        os.fchown(handle, self._owner, self._owner)
                    if modified_ns is not None:
                        os.utime(handle, ns=(modified_ns, modified_ns))
                    if durable:
                        os.fsync(handle)
                os.rename(draft, name, src_dir_fd=parent, dst_dir_fd=parent)
            except BaseException:
                with suppress(OSError):
                    os.unlink(draft, dir_fd=parent)
                raise
            if durable:
                os.fsync(parent)

    def make_folder(self, path: str) -> None:
        with self._open(path, split(path), create=True):
            pass

    def link(self, path: str, target: str) -> None:
        with self._parent(path, create=True) as (parent, name):
            os.symlink(target, name, dir_fd=parent)
            self._give(name, parent)

    def rename(self, old: str, new: str) -> None:
        if self.exists(new):
            raise FolderError(f"{printable(new)!r} already exists.")
        self.item(old)
        if split(new)[: len(split(old))] == split(old):
            raise FolderError("A folder cannot be moved into itself.")
        with self._parent(old) as source, self._parent(new, create=True) as target:
            os.rename(source[1], target[1], src_dir_fd=source[0], dst_dir_fd=target[0])

    def delete(self, path: str) -> None:
        with self._parent(path) as (parent, name):
            if not _unlink(parent, name):
                folder = tree.open_entry(parent, name, folder=True)
                try:
                    _empty(folder)
                finally:
                    os.close(folder)
                os.rmdir(name, dir_fd=parent)

    def clear(self) -> None:
        with self._open("", []) as root:
            _empty(root)

    def destroy(self) -> None:
        with suppress(NotFound):
            self.clear()
            self.root.rmdir()

    def adopt(self) -> None:
        """Give the owner what someone else put here, such as root's own editor."""
        if self._owner is not None:
            with self._open("", []) as root:
                for found in tree.walk(root):
                    # A second name may be outside, where the owner must gain nothing.
                    alone = found.status.st_nlink == 1 or stat.S_ISDIR(found.status.st_mode)
                    if found.status.st_uid != self._owner and alone:
                        with suppress(FileNotFoundError):
                            self._give(found.name, found.parent)


def _unlink(parent: int, name: str) -> bool:
    """False if it is a folder."""
    try:
        os.unlink(name, dir_fd=parent)
    except IsADirectoryError:
        return False
    except FileNotFoundError:
        pass
    return True


def _empty(top: int) -> None:
    """Hoists each subfolder to the top instead of descending, so any depth can be removed."""
    waiting = os.listdir(top)
    while waiting:
        if _unlink(top, name := waiting.pop()):
            continue
        folder = tree.open_entry(top, name, folder=True)
        try:
            for child in os.listdir(folder):
                if not _unlink(folder, child):
                    os.close(tree.open_entry(folder, child, folder=True))
                    waiting.append(secrets.token_hex(8))
                    os.rename(child, waiting[-1], src_dir_fd=folder, dst_dir_fd=top)
        finally:
            os.close(folder)
        os.rmdir(name, dir_fd=top)
