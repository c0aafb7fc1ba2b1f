"""Every test in this folder runs on every backend, and uses only ``sandbox.contract``."""

import pytest

from sandbox.bubblewrap import Bubblewrap
from sandbox.folder import Folder

BACKENDS = {"bubblewrap": Bubblewrap}


@pytest.fixture(params=BACKENDS, scope="package")
def backend(request):
    return BACKENDS[request.param]()


@pytest.fixture
def folder(backend, tmp_path):
    """Makes folders that a sandbox may write to."""
    yield lambda name: Folder(tmp_path / name, backend.owner).create()
    Folder(tmp_path).clear()
