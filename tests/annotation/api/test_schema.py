import re

import pytest
from django.core.management import call_command
from django.test import Client

from annotation.accounts import members
from annotation.api import schema
from tests.annotation.api.calling import Api, as_lead
from tests.support import rating, study, translation


def operations():
    return [one for path in schema.generated()["paths"].values() for one in path.values()]


def test_the_schema_is_valid_and_made_without_warnings(tmp_path, capsys):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert capsys.readouterr().err == ""
    assert "/api/v1/assignments/{id}/submit/" in (tmp_path / "schema.yaml").read_text()


def test_every_operation_says_what_it_does_and_what_it_returns():
    for one in operations():
        assert one["summary"], one["operationId"]
        for status, reply in one["responses"].items():
            assert status == "204" or reply["content"], one["operationId"]


def test_every_list_is_paginated():
    for one in operations():
        takes = {parameter["name"] for parameter in one.get("parameters", ())}
        is_list = one["operationId"].startswith("list_") and one["operationId"] != "list_choices"
        assert is_list == (takes >= {"page", "page_size"}), one["operationId"]


def test_the_docs_page_loads_only_its_own_files_and_has_nothing_inline(sqlite):
    client = Client()
    page = client.get("/api/v1/docs/")
    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert not re.search(r"<style|<script>", page.text)
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert [client.get(address).status_code for address in addresses] == [200] * 4
    assert all(re.match("/[a-z]", address) for address in addresses)
    assert client.get("/api/v1/schema/").json()["info"]["title"] == "Panch API"


@pytest.mark.parametrize(
    "make", [study.campaign_of, rating.campaign_of, translation.campaign_of_chats]
)
def test_each_kind_shows_its_tasks_as_the_schema_says(sqlite, make):
    campaign = make()
    annotator = Api(members.add(campaign, "annotator").person, campaign.slug)
    shown = annotator.post("next/")["assignment"]
    again = annotator.get(f"/assignments/{shown['id']}/")["assignment"]
    tried = as_lead(campaign).post("try/")["assignment"]
    described = schema.generated()["components"]["schemas"]
    assert again == shown
    assert set(shown) <= set(described["ShownTask"]["properties"])
    assert set(tried) <= set(described["ShownTask"]["properties"])
