"""The manual's links, commands and settings are those that exist."""

import re
from pathlib import Path

import pytest
from django.core.management import get_commands

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / (path or page.name)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_commands_exist():
    text = "\n".join(page.read_text() for page in PAGES)
    assert set(re.findall(r"(?:^|[`/])panch ([a-z]+)", text, re.MULTILINE)) <= set(get_commands())


def test_every_setting_is_listed():
    source = "\n".join(file.read_text() for file in ROOT.glob("panch/**/*.py"))
    listed = re.findall(r"`(PANCH_\w+)`", (ROOT / "docs/admins/configuration.md").read_text())
    assert set(re.findall(r'"(PANCH_\w+)"', source)) == set(listed)
