"""The case's own ``debrief.md``, made to sit inside the page."""

import re

from django.utils.safestring import SafeString, mark_safe

from cases import markdown
from cases.format import Task

TITLE = re.compile(r"\A\s*# .*")
# The renderer escapes raw HTML, so these can only be its own tags.
HEADING = re.compile(r"(</?h)([1-6])>")


def story(*, task: Task) -> SafeString:
    """Without its title, and with its headings below the page's own."""
    html = markdown.render(TITLE.sub("", task.debrief))
    return mark_safe(HEADING.sub(lambda tag: f"{tag[1]}{min(max(int(tag[2]) + 1, 3), 6)}>", html))
