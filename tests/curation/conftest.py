import pytest

from accounts.roles import set_curators
from cases import services
from tests.attempts.pages.support import person
from tests.tiny_case import write_case


@pytest.fixture
def curator(db, client):
    """Signed in, and not a superuser."""
    user = person("curator")
    set_curators(users=[user], wanted=True, actor=None)
    client.force_login(user)
    return user


@pytest.fixture
def draft(curator, tmp_path):
    """Makes a version of the tiny case."""
    return lambda changes=None: services.import_folder(path=write_case(tmp_path, changes))


@pytest.fixture
def published(draft):
    services.publish_as_admitted(version=(version := draft()))
    return version
