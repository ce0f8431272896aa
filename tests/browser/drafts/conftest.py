import pytest

from tests.browser.pages import PHONE


@pytest.fixture
def second_tab():
    def second_tab(page):
        tab = page.context.new_page()
        tab.goto(page.url)
        return tab

    return second_tab


@pytest.fixture
def on_phone(sign_in):
    return lambda member: sign_in(member, **PHONE)
