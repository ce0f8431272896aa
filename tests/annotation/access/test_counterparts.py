"""Whatever a lead can do in the browser can be done through the API."""

from annotation.api import schema
from tests.annotation.access.api_rules import COUNTERPARTS
from tests.annotation.access.rules import IN_CAMPAIGN, PAGE_RULES


def test_every_page_of_a_lead_names_its_counterparts():
    pages = {
        route.removeprefix(IN_CAMPAIGN)
        for route, rule in PAGE_RULES.items()
        if "lead" in rule.who and "owner" not in rule.who
    }
    assert pages == set(COUNTERPARTS)


def test_the_counterparts_exist():
    paths = schema.generated()["paths"].values()
    operations = {one["operationId"] for methods in paths for one in methods.values()}
    assert set(" ".join(COUNTERPARTS.values()).split()) - operations == set()
