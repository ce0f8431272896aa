"""Every package that is imported is declared, and every one that is declared is used."""

import ast
import re
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ("panch", "annotation", "generation", "corpora")
DEVELOPMENT = ("tests", "benchmarks")
USED_WITHOUT_IMPORT = {
    "defusedxml",  # openpyxl refuses XML bombs only if this is installed
    *("sentencepiece", "protobuf"),  # transformers reads a SentencePiece model with these
    # The settings name these.
    *("django-htmx", "psycopg2-binary", "python-json-logger", "whitenoise"),
}


def names(requirements):
    found = (re.match(r"[\w.-]+", line) for line in requirements)
    return {re.sub(r"[_.]", "-", name[0].lower()) for name in found if name}


def listed_in(file):
    return names((ROOT / file).read_text().splitlines())


def declared():
    return names(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])


@cache
def imported_by(folders):
    modules = set()
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    outside = modules - sys.stdlib_module_names - {*SOURCE, *DEVELOPMENT}
    packages = packages_distributions()
    return names(packages.get(module, [module])[0] for module in outside)


def test_pyproject_declares_what_the_source_uses_and_nothing_else():
    assert declared() == imported_by(SOURCE) | USED_WITHOUT_IMPORT


def test_every_dependency_has_a_tested_version():
    assert declared() - listed_in("requirements.txt") == set()


def test_what_only_tests_and_benchmarks_import_is_listed_for_development():
    assert imported_by(DEVELOPMENT) - declared() - listed_in("requirements-dev.txt") == set()
