"""Every link, path, command, flag, route and setting that the manual names exists."""

import re
from contextlib import redirect_stdout, suppress
from functools import cache
from io import StringIO
from pathlib import Path
from uuid import uuid4

import pytest
from django.core.management import get_commands, load_command_class
from django.urls import resolve

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
SOURCE = ("panch", "annotation", "generation", "corpora", "templates", "static", "benchmarks")
MODEL_CARDS = [card for folder in SOURCE for card in ROOT.glob(f"{folder}/**/README.md")]
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
FENCED = re.compile(r"```.*?```", re.DOTALL)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return FENCED.sub("", page.read_text())


def code(page):
    """Each span in backticks, and each line of a shell block."""
    spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    return spans + [line.strip() for block in blocks for line in block.splitlines()]


def links(page):
    """The file and the anchor of each link or picture that stays in the repository."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(page):
    """Each `panch` command shown, as its words and its flags. `a|b` stands for two commands."""
    for line in code(page):
        if shown := re.search(r"(?:^|[ /])panch ([a-z]+) ?([a-z][a-z\\|-]*)?([^#]*)", line):
            for action in re.findall(r"[a-z-]+", shown[2] or "") or [None]:
                yield shown[1], action, set(FLAG.findall(shown[3]))


@cache
def flags_of(command, action):
    """The flags in the usage line of `panch COMMAND ACTION --help`. An unknown action raises."""
    parser = load_command_class(get_commands()[command], command).create_parser("panch", command)
    with redirect_stdout(StringIO()) as printed, suppress(SystemExit):
        parser.parse_args([action, "--help"] if action else ["--help"])
    return {"--help", *FLAG.findall(printed.getvalue().partition("\n\n")[0])}


@each([*PAGES, ROOT / "CHANGELOG.md", *MODEL_CARDS])
def test_links_and_pictures_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    assert "![](" not in page.read_text(), "a picture has no alt text"


def test_the_index_lists_every_page():
    listed = {target for target, _ in links(DOCS / "README.md")}
    assert set(DOCS.rglob("*.md")) - listed == {DOCS / "README.md"}


def test_every_picture_is_shown():
    assert set(DOCS.rglob("*.png")) <= {target for page in PAGES for target, _ in links(page)}


def test_pages_that_the_source_names_exist():
    files = [file for folder in SOURCE for file in (ROOT / folder).rglob("*")]
    files += ROOT.glob("*.yml")
    texts = (f.read_text() for f in files if f.suffix in {".py", ".html", ".js", ".md", ".yml"})
    named = {path for text in texts for path in re.findall(r"docs/[\w/-]+\.md", text)}
    assert named
    assert {path for path in named if not (ROOT / path).exists()} == set()


# The architecture page also names files that its reader is yet to write.
@each([page for page in PAGES if page.name != "architecture.md"])
def test_source_files_that_a_page_names_exist(page):
    text = "\n".join(code(page))
    for path in re.findall(rf"(?<!\S)(?:{'|'.join(SOURCE)}|tests)/[\w/.]+", text):
        assert (ROOT / path).exists()
    for module in re.findall(r"\bbenchmarks\.(\w+)", text):
        assert module in {file.stem for file in (ROOT / "benchmarks").iterdir()}


@each(PAGES)
def test_commands_take_the_flags_that_are_shown(page):
    for command, action, flags in commands(page):
        assert flags <= flags_of(command, action), (command, action)


def test_flags_that_are_shown_alone_belong_to_some_command():
    known = {flag for page in PAGES for *words, _ in commands(page) for flag in flags_of(*words)}
    alone = [line for page in PAGES for line in code(page) if line.startswith("--")]
    assert set(FLAG.findall(" ".join(alone))) <= known


def test_every_command_is_listed():
    listed = {command for command, *_ in commands(DOCS / "reference/commands.md")}
    assert {name for name, app in get_commands().items() if app == "panch"} <= listed


@each(PAGES)
def test_routes_take_the_methods_that_are_shown(page):
    for line in code(page):
        method, path = re.fullmatch(r"(?:(GET|POST|PUT|PATCH|DELETE) )?(.*)", line).groups()
        if method or re.match(r"\w+/\{\w+\}/|/api/v1/\w", path):
            address = path if path.startswith("/") else f"/api/v1/{path}"
            view = resolve(address.format(slug="pilot", id=1, key=uuid4())).func
            if method and hasattr(view, "view_class"):
                assert hasattr(view.view_class, method.lower()), line


def test_every_setting_is_listed():
    source = "\n".join(file.read_text() for file in ROOT.glob("panch/**/*.py"))
    listed = re.findall(r"`(PANCH_\w+)`", (DOCS / "admins/configuration.md").read_text())
    assert set(re.findall(r'"(PANCH_\w+)"', source)) == set(listed)
