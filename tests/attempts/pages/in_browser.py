"""For the Chromium tests of the pages around the workbench."""

from tests.browser.support import NARROW, WIDE, serious_findings
from tests.support import ROOT

PREAMBLE = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from django.db import transaction
from tests.attempts.pages.support import *
"""


def work(site, name, code):
    """Start the ferry case as ``name``, run ``code`` on that ``attempt``, and return its id."""
    start = f"attempt = start_ferry(User.objects.get(username={name!r}))"
    return site.python("\n".join([PREAMBLE, start, code, "print(attempt.pk)"])).strip()


def check_every_look(page):
    """No serious axe-core finding in either theme, and no sideways scrolling at either width."""
    for size, scheme in ((NARROW, "dark"), (WIDE, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert serious_findings(page) == [], scheme
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
