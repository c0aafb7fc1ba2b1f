"""Which files of a folder make up a case: not the litter, and with the kit if its code uses it."""

import hashlib
import json
import re
from functools import cached_property
from pathlib import Path

from cases.errors import CaseError
from sandbox import snapshot
from sandbox.folder import Folder, FolderError, Item, printable

KIT = Path(__file__).resolve().parent / "kit"
USES_KIT = re.compile(rb"^\s*(?:from|import) kit\b", re.MULTILINE)
SOURCE_BYTES = 1024 * 1024
LITTER = re.compile(
    r"(?:^|/)(?:__MACOSX|\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini|[^/]*:Zone\.Identifier"
    r"|__pycache__|\.(?:mypy|ruff|pytest)_cache)(?:/|$)",
    re.IGNORECASE,
)
# Only at the top: a customer's system may have a history of its own.
AUTHORS_OWN = (".git", ".venv", ".idea", ".vscode")


class Contents:
    def __init__(self, path: Path) -> None:
        self._folder, self._above_kit = Folder(path), Folder(KIT.parent)
        try:
            self._own = self._listed()
            self._kit = self._kit_items()
        except (FolderError, OSError) as error:
            raise CaseError(f"{path.name}: {error}") from None

    def _listed(self) -> list[Item]:
        def belongs(name: str) -> bool:
            return not LITTER.search(name) and name.partition("/")[0] not in AUTHORS_OWN

        planned = snapshot.plan(self._folder)
        if unsafe := [printable(name) for name, _ in planned.left_out if belongs(name)]:
            expected = "expected a file, a folder or a link that stays inside the case"
            raise CaseError(*(f"{name}: {expected}" for name in unsafe))
        return [item for item in planned.kept if belongs(item.path)]

    def _kit_items(self) -> list[Item]:
        """A version keeps the kit that it came with, so that a later one changes no old score."""
        if any(item.path in ("kit", "kit.py") for item in self._own):
            return []
        sources = (item for item in self._own if item.kind == "file" and item.path.endswith(".py"))
        if not any(USES_KIT.search(self._folder.read(s.path, SOURCE_BYTES)) for s in sources):
            return []
        return [self._above_kit.item(f"kit/{path.name}") for path in KIT.glob("*.py")]

    @cached_property
    def digest(self) -> str:
        """Depends on names, contents and the executable bit, and not on dates or owners."""
        lines = []
        for folder, items in ((self._folder, self._own), (self._above_kit, self._kit)):
            for item in items:
                if item.kind == "file":
                    with open(folder.root / item.path, "rb") as file:
                        content = hashlib.file_digest(file, "sha256").hexdigest()
                    lines.append([item.path, item.executable, content])
                elif item.kind == "link":
                    lines.append([item.path, item.target])
        return hashlib.sha256(json.dumps(sorted(lines)).encode()).hexdigest()

    def copy_to(self, path: Path) -> Path:
        target = Folder(path).create()
        snapshot.copy_items(self._own, self._folder, target)
        snapshot.copy_items(self._kit, self._above_kit, target)
        return path
