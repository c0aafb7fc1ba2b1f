"""The download runs through the real hub client, in a process of its own, against a local hub."""

import hashlib
import os
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from stakeholders.routing import model
from stakeholders.routing.base import RouterUnavailable
from stakeholders.routing.encoder import shared_encoder
from stakeholders.routing.offline import embedding_router
from tests.support import model_folder

CONTENT = b"a very small model"
SMALL = model.ModelFile("onnx/model.onnx", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
PROGRAM = f"""
import pathlib, sys
from stakeholders.routing import model
model.FILES = (model.{SMALL!r},)
try:
    model.ensure_model(pathlib.Path(sys.argv[1]), print)
except model.ModelUnavailable as error:
    sys.exit(f"unavailable: {{error}}")
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.server.content)))
        self.send_header("ETag", '"tag"')
        self.send_header("X-Repo-Commit", model.REVISION)
        self.end_headers()

    def do_GET(self):
        self.server.downloads.append(self.path)
        self.do_HEAD()
        self.wfile.write(self.server.content)

    def log_message(self, *args):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.content, server.downloads = CONTENT, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def start(port, folder):
    hub = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(folder.parent / "hub")}
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM, str(folder)],
        env=os.environ | hub | {"HF_HUB_OFFLINE": "0", "no_proxy": "127.0.0.1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_two_processes_download_the_pinned_revision_once(hub, tmp_path):
    folder = tmp_path / "models"
    both = [start(hub.server_port, folder) for _ in range(2)]
    said = "".join(process.communicate()[0] for process in both)
    assert [process.returncode for process in both] == [0, 0], said
    assert said.count("Downloading") == 1
    files = [path for path in hub.downloads if "/resolve/" in path]
    assert files == [f"/{model.REPOSITORY}/resolve/{model.REVISION}/onnx/model.onnx"]
    assert SMALL.path(folder).read_bytes() == CONTENT


def test_a_damaged_file_is_replaced(hub, tmp_path):
    folder = tmp_path / "models"
    SMALL.path(folder).parent.mkdir(parents=True)
    SMALL.path(folder).write_bytes(CONTENT.upper())
    start(hub.server_port, folder).communicate()
    assert SMALL.path(folder).read_bytes() == CONTENT


def test_a_wrong_download_is_refused_and_leaves_nothing(hub, tmp_path):
    folder, hub.content = tmp_path / "models", CONTENT.upper()
    assert "wrong checksum" in start(hub.server_port, folder).communicate()[0]
    assert {path.name for path in folder.iterdir()} <= {"download.lock"}


def test_an_unreachable_hub_gives_the_cause(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        said = start(reserved.getsockname()[1], tmp_path / "models").communicate()[0]
    assert said.splitlines()[-1].startswith("unavailable: Cannot download")
    assert "refused" in said


def test_a_folder_that_cannot_be_made_gives_the_cause(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(model.ModelUnavailable, match="Cannot put"):
        model.ensure_model(tmp_path / "file" / "models")


def test_an_absent_model_makes_the_router_unavailable(tmp_path):
    assert not model.model_is_present(tmp_path)
    with pytest.raises(RouterUnavailable, match="is not in"):
        embedding_router(tmp_path)


def test_a_corrupt_model_makes_the_router_unavailable(tmp_path):
    model.WEIGHTS.path(tmp_path).parent.mkdir()
    shutil.copy(model.TOKENIZER.path(model_folder()), model.TOKENIZER.path(tmp_path))
    with model.WEIGHTS.path(tmp_path).open("wb") as file:
        file.truncate(model.WEIGHTS.size)
    with pytest.raises(RouterUnavailable, match="damaged"):
        embedding_router(tmp_path)


def test_cached_embeddings_spare_the_model(tmp_path, monkeypatch):
    encoder = shared_encoder(model_folder())
    first = encoder.encode_cached(["One line", "Another"], tmp_path)
    monkeypatch.delattr(type(encoder), "encode")
    assert np.array_equal(encoder.encode_cached(["Another", "One line"], tmp_path), first[::-1])


def test_a_damaged_or_unwritable_cache_changes_nothing(tmp_path):
    encoder = shared_encoder(model_folder())
    first = encoder.encode_cached(["One line"], tmp_path)
    (stored,) = tmp_path.iterdir()
    stored.write_bytes(stored.read_bytes().replace(first.tobytes()[:8], bytes(8)))
    assert np.array_equal(encoder.encode_cached(["One line"], tmp_path), first)
    stored.write_bytes(stored.read_bytes()[:500])
    assert np.array_equal(encoder.encode_cached(["One line"], tmp_path), first)
    assert np.array_equal(encoder.encode_cached(["One line"], stored), first)
