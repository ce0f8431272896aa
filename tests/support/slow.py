"""Which tests `make quick` leaves out, and a guard that keeps real models out of the others."""

from tempfile import TemporaryDirectory

import huggingface_hub
import pytest

# A test that uses one of these, even through another fixture, is slow without a mark of its own.
PROCESS_FIXTURES = {"new_site", "redis_url"}
SLOW_FIXTURES = {"browser", "postgres_server", "selector_models", "starter", *PROCESS_FIXTURES}


def slow_except(values, *quick):
    """Parameters for a test that `make quick` runs with only some of its values."""
    return [v if v in quick else pytest.param(v, marks=pytest.mark.slow) for v in values]


@pytest.hookimpl(tryfirst=True)  # before `-m` reads the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    # The longest tests start first, so that none is left to run alone at the end.
    items.sort(key=lambda item: PROCESS_FIXTURES.isdisjoint(item.fixturenames))


def _refuse(request):
    # Not an Exception, so the code under test cannot catch it and carry on.
    pytest.fail(f"This test asks for {request.url}. Use a tiny model, or mark it slow.")


@pytest.hookimpl(wrapper=True)  # not a fixture, so that it also covers the session's fixtures
def pytest_runtest_protocol(item):
    """Hide the downloaded models from a quick test, and fail it if it asks the Hub for one."""
    if item.get_closest_marker("slow"):
        return (yield)
    hub = huggingface_hub.get_session()
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as empty:
        patch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", empty)
        # Online, or a missing model would be an OSError, which Panch catches.
        patch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        patch.setitem(hub.event_hooks, "request", [_refuse])
        # For the processes that the test starts.
        patch.setenv("HF_HUB_CACHE", empty)
        patch.setenv("HF_HUB_OFFLINE", "1")
        return (yield)
