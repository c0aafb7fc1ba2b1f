import shutil

import pytest

from tests.support import FERRY


@pytest.fixture
def case(tmp_path):
    """A copy of the conformance case to change."""
    return shutil.copytree(FERRY, tmp_path / "ferry_standby")
