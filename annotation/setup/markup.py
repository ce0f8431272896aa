"""Markdown that a lead wrote, as HTML that is safe to show to anyone."""

from functools import lru_cache
from urllib.parse import urlsplit

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from corpora.errors import Refusal

MAX_LENGTH = 20_000
LINK_SCHEMES = ("http", "https", "mailto")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        try:
            return urlsplit(url.strip()).scheme in LINK_SCHEMES
        except ValueError:
            return False


# This preset leaves raw HTML as text. A line break stays one, as people who type a text expect.
_markdown = _Markdown("js-default", {"breaks": True}).disable("image")


@lru_cache(maxsize=32)  # everyone in a campaign is shown the same guidelines
def render(text: str) -> SafeString:
    tokens = _markdown.parse(text)
    for token in tokens:
        if token.tag == "h1":  # the page has its own h1
            token.tag = "h2"
        token.attrs.pop("style", None)  # a table's alignment, which the CSP would refuse
        for child in token.children or []:
            if child.type == "link_open":  # a new tab, so that work in hand stays open
                child.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    return SafeString(_markdown.renderer.render(tokens, _markdown.options, {}))


def checked(text: str) -> str:
    """The text as it is stored, with one kind of line ending."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    if len(text) > MAX_LENGTH:
        raise Refusal(f"the text has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    if "\0" in text:
        raise Refusal("the text has a NUL character")
    return text
