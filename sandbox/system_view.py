"""The part of the host that a sandbox sees: system programs and a bare interpreter."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sandbox.contract import SandboxUnavailable

TOP_LEVEL = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
ETC = ("alternatives", "ld.so.cache", "terminfo", "vim", "nanorc", "inputrc", "mime.types")
PROJECT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class SystemView:
    python: Path
    shown: tuple[Path, ...]
    links: tuple[tuple[str, str], ...]
    masked: tuple[Path, ...]
    etc: tuple[Path, ...]


def _outermost(paths: Iterable[Path]) -> tuple[Path, ...]:
    distinct = set(paths)
    return tuple(sorted(path for path in distinct if distinct.isdisjoint(path.parents)))


def find(private: Iterable[Path] = ()) -> SystemView:
    """``private`` folders stay hidden even where they lie under a system folder."""
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    standard_library = Path(sysconfig.get_path("stdlib")).resolve()
    # The interpreter's libraries, not its prefix, which may be a home or hold environments.
    libraries = {standard_library.parent, Path(sys.base_prefix, "lib").resolve()}
    top_level = [Path(name) for name in TOP_LEVEL if os.path.exists(name)]
    shown = _outermost(
        [python, *filter(Path.is_dir, libraries), *(p for p in top_level if not p.is_symlink())]
    )

    # Any installed copy of this project holds the cases' solutions, whichever Python has it.
    secrets = [PROJECT, *private, *map(Path, site.getsitepackages())]
    if sys.prefix != sys.base_prefix:
        secrets.append(Path(sys.prefix))
    for folder in (*libraries, *Path("/usr").glob("lib*"), *Path("/usr/local").glob("lib*")):
        secrets += folder.glob("python*/*-packages")
    masked = _outermost(
        path
        for path in map(Path.resolve, secrets)
        if os.path.isdir(path) and any(path.is_relative_to(root) for root in shown)
    )
    for path in masked:
        if python.is_relative_to(path):
            raise SandboxUnavailable(
                f"Python is installed inside {path}, which must be hidden from sandboxes. "
                "Use a Python from outside it."
            )
    return SystemView(
        python=python,
        shown=shown,
        links=tuple((os.readlink(path), str(path)) for path in top_level if path.is_symlink()),
        masked=masked,
        etc=tuple(path for name in ETC if (path := Path("/etc", name)).exists()),
    )
