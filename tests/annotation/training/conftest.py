import pytest

from tests.annotation.api.calling import Api
from tests.support.training import QUICK, creating_lead, translated_campaign


@pytest.fixture
def campaign(sqlite, bases):
    return translated_campaign()


@pytest.fixture
def lead(campaign):
    return creating_lead(campaign)


@pytest.fixture
def api(campaign, lead):
    return Api(lead.person, campaign.slug)


@pytest.fixture
def start(api):
    def start(name="mine", api=api, **chosen):
        return api.post("training/", **QUICK | {"name": name, "base_model": "folder:t5"} | chosen)

    return start
