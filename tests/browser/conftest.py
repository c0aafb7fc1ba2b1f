import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.bench import Bench
from tests.browser.support import launch, sign_up, start_case, watched_page
from tests.installation import Installation
from tests.support import FERRY, model_folder

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One running server, with two bundled cases and the conformance case in its catalog."""
    model_folder()
    bundled = "first_day,drilling_downtime"
    with Installation(tmp_path_factory.mktemp("site"), BUNDLED_CASES=bundled) as installation:
        installation.publish(FERRY)
        yield installation.serve()


# Not for the session: Playwright keeps an event loop running, in which Django refuses queries.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser, site):
    with watched_page(browser, site) as page:
        yield page


@pytest.fixture
def bench(page, site):
    """A new learner's workbench, on the conformance case."""
    sign_up(page)
    start_case(page, "ferry_standby")
    return Bench(page, site)
