import threading

import pytest
from django.core.wsgi import get_wsgi_application
from playwright.sync_api import expect
from waitress.server import create_server

from annotation import credentials

LAPTOP = {"viewport": {"width": 1366, "height": 768}}

expect.set_options(timeout=30_000)


@pytest.fixture
def address(sqlite):
    server = create_server(get_wsgi_application(), host="127.0.0.1", port=0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
    thread.join()


@pytest.fixture
def new_page(browser):
    """Any script error or breach of the content security policy fails the test."""
    contexts, errors = [], []

    def new_page(**options):
        context = browser.new_context(**LAPTOP | options)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda m: "Security Policy" in m.text and errors.append(m.text))
        contexts.append(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def sign_in(address, new_page):
    def sign_in(member, page=None, **options):
        page = page or new_page(**options)
        page.goto(address + credentials.new_sign_in_path(member.person))
        return page

    return sign_in
