import pytest

from tests.support import model_folder


@pytest.fixture(autouse=True, scope="module")
def routing_model():
    model_folder()
