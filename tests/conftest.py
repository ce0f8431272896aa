import gc
import os
import tempfile

# rouge-score's logger closes the stream that it began with when Django sets logging up anew, as
# each command does. Imported first, it is retired before pytest swaps any stream.
import absl.logging  # noqa: F401
import django
import pytest
from django.test.utils import setup_test_environment
from hypothesis import settings

# Before Django reads them, so that no test can touch someone's real data.
_home = tempfile.TemporaryDirectory(prefix="panch-tests-")
for name in [n for n in os.environ if n.startswith("PANCH_") or n in ("DATABASE_URL", "REDIS_URL")]:
    del os.environ[name]
os.environ |= {"PANCH_HOME": _home.name, "DJANGO_SETTINGS_MODULE": "panch.settings"}
# Not an address, so no test can reach Prolific. Those of signatures serve their own keys.
os.environ["PANCH_PROLIFIC_KEYS_URL"] = "unset"
# Their models take a while to load. The tests of selectors switch them on.
os.environ["PANCH_RUN_SELECTORS"] = "0"
# Tests run side by side, and torch's threads would fight over the cores.
os.environ["OMP_NUM_THREADS"] = "1"
django.setup()
setup_test_environment()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.support.services",
    "tests.support.databases",
    "tests.support.models",
    "tests.support.commands",
    "tests.support.selectors",
    "tests.support.text_models",
    "tests.support.slow",
]


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Spare the garbage collector from walking the objects of torch and pandas again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_unconfigure():
    _home.cleanup()
