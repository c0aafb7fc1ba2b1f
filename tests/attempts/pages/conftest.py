import pytest

from tests.attempts.pages.support import person


@pytest.fixture
def ada(db, client):
    """Signed in."""
    user = person("ada")
    client.force_login(user)
    return user
