"""Markdown from a case or a workspace, as HTML that can run nothing and load nothing."""

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

# Raw HTML is escaped, script addresses are refused, and an image would fetch from another host.
_renderer = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_renderer.disable("image")


def render(text: str) -> SafeString:
    return SafeString(_renderer.render(text))
