import os
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """A file is on disk whole, or not there at all, by the time ``save`` returns."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        # Names are hashes, so two writers of one name write the same content.
        return name

    def _save(self, name: str, content: "File[bytes]") -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, prefix=".saving-", delete=False) as draft:
            try:
                draft.writelines(content.chunks())
                draft.flush()
                os.fsync(draft.fileno())
                os.rename(draft.name, path)
            except BaseException:
                os.unlink(draft.name)
                raise
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
        return name
