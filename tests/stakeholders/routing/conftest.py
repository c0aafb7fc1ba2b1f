import pytest

from stakeholders.routing.offline import embedding_router, word_router
from tests.support import model_folder


@pytest.fixture
def router():
    return embedding_router(model_folder())


@pytest.fixture(params=["embedding", "words"])
def either(request):
    return request.getfixturevalue("router") if request.param == "embedding" else word_router()
