import pytest
from playwright.sync_api import expect

from annotation.models import Member
from generation import runs
from generation.models import Run
from panch import demo
from tests.browser.pages import PHONE, assert_accessible


@pytest.fixture
def lead(sqlite):
    demo.set_up("starter")
    return Member.objects.filter(role="lead").first()


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}], ids=["laptop", "phone"])
def test_every_page_passes_axe_and_says_that_votes_are_simulated(sign_in, lead, address, options):
    page = sign_in(lead, **options)
    for path in ("/", "/sign-in/", "/nowhere/", "/campaigns/demo/", "/campaigns/demo/sets/"):
        page.goto(address + path)
        assert_accessible(page)
    for tail in ("", "results/", "sets/", "sets/1/"):
        page.goto(f"{address}/campaigns/demo-simulated/{tail}")
        expect(page.get_by_text("Simulated votes.")).to_be_visible()
        assert_accessible(page)


def test_the_progress_of_generation_refreshes_by_itself(sign_in, lead, address):
    page = sign_in(lead)
    page.goto(f"{address}/campaigns/demo/")
    expect(page.get_by_text("12 to go")).to_be_visible()
    runs.cancel(Run.objects.get(model="starter"))
    page.get_by_role("button", name="Retry the rest").click()
    expect(page.get_by_text("12 to go")).to_be_visible()
