import shutil

import pytest

from cases.gateway_judge import verdicts_of
from tests.gateway.support import KEY, LOST_PROPERTY, stand_in
from tests.inference.server import scripted_server


@pytest.fixture
def model(settings):
    with scripted_server() as script:
        script.otherwise = stand_in
        settings.MODEL_BASE_URL, settings.MODEL_NAME = script.url, "small"
        settings.MODEL_API_KEY = KEY
        yield script
    shutil.rmtree(verdicts_of(LOST_PROPERTY.name), ignore_errors=True)


@pytest.fixture
def case(tmp_path):
    """A copy of the fixture case to change."""
    return shutil.copytree(LOST_PROPERTY, tmp_path / LOST_PROPERTY.name)
