import threading

import pytest
from django.core.wsgi import get_wsgi_application
from playwright.sync_api import expect
from waitress import wasyncore
from waitress.server import create_server

from annotation.accounts import credentials

LAPTOP = {"viewport": {"width": 1366, "height": 768}}

expect.set_options(timeout=30_000)


@pytest.fixture
def address(sqlite):
    sockets, stopped = {}, threading.Event()
    server = create_server(get_wsgi_application(), map=sockets, host="127.0.0.1", port=0)

    # Its own loop stops only by closing its sockets, which races with a request that is ending.
    def serve():
        while not stopped.is_set():
            wasyncore.loop(timeout=0.05, map=sockets, count=1)

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.task_dispatcher.shutdown()
    stopped.set()
    thread.join()
    wasyncore.close_all(sockets)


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
def command(panch, address, monkeypatch, tmp_path):
    """Runs a command that must succeed, in tmp_path. The links that it prints lead to `address`."""
    monkeypatch.setenv("PANCH_URL", address)
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        outcome = panch(*arguments)
        assert outcome.code == 0, outcome.err
        return outcome

    return command


@pytest.fixture
def sign_in(address, new_page):
    def sign_in(member, page=None, **options):
        page = page or new_page(**options)
        page.goto(address + credentials.new_sign_in_path(member.person))
        return page

    return sign_in
