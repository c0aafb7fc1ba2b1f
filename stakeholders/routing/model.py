"""Getting the embedding model's files, and knowing that they are the right ones."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
REACH_SECONDS = 5
LOCK_SECONDS = 900


class ModelUnavailable(Exception):
    """The model could not be had. The message gives the cause."""


@dataclass(frozen=True)
class ModelFile:
    source: str
    size: int
    sha256: str

    def path(self, folder: Path) -> Path:
        return folder / "all-MiniLM-L6-v2" / Path(self.source).name

    def matches(self, path: Path) -> bool:
        try:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        except OSError:
            return False


WEIGHTS = ModelFile(
    "onnx/model.onnx",
    90_387_606,
    "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
)
TOKENIZER = ModelFile(
    "tokenizer.json",
    711_661,
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)
FILES = (TOKENIZER, WEIGHTS)


def model_is_present(folder: Path) -> bool:
    """By size alone. Hashes are checked on download and on loading."""
    try:
        return all(file.path(folder).stat().st_size == file.size for file in FILES)
    except OSError:
        return False


def missing_or_damaged(folder: Path) -> list[ModelFile]:
    return [file for file in FILES if not file.matches(file.path(folder))]


def ensure_model(folder: Path, say: Callable[[str], None] = lambda line: None) -> None:
    """Download whatever is missing or damaged. Raises ModelUnavailable."""
    if not missing_or_damaged(folder):
        return
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock", timeout=LOCK_SECONDS):
            # Another process may have done the work while this one waited.
            if wanted := missing_or_damaged(folder):
                megabytes = sum(file.size for file in wanted) / 1e6
                say(f"Downloading the routing model {REPOSITORY} ({megabytes:.0f} MB).")
            for file in wanted:
                _install(file, folder)
    except OSError as error:
        raise ModelUnavailable(f"Cannot put the routing model in {folder}: {error}") from error


def _install(file: ModelFile, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder, prefix="download-") as scratch:
        fetched = _fetch(file, Path(scratch))
        if not file.matches(fetched):
            raise ModelUnavailable(
                f"The download of {file.source} from {REPOSITORY} has the wrong checksum."
            )
        file.path(folder).parent.mkdir(exist_ok=True)
        os.replace(fetched, file.path(folder))


def _fetch(file: ModelFile, scratch: Path) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    import huggingface_hub as hub

    try:
        # The download itself retries for a long time, so first see whether anyone is there.
        url = hub.hf_hub_url(REPOSITORY, file.source, revision=REVISION)
        hub.get_hf_file_metadata(url, token=False, timeout=REACH_SECONDS)
        return Path(
            hub.hf_hub_download(
                REPOSITORY, file.source, revision=REVISION, local_dir=scratch, token=False
            )
        )
    # The hub lets its HTTP library's errors through, and that library changes between releases.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelUnavailable(
            f"Cannot download the routing model {REPOSITORY}: {cause}"
        ) from error
