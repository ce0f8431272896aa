"""Nothing that is downloaded names a person, unless names were asked for."""

import re

import pytest

from annotation.accounts import members
from tests.annotation.api.calling import as_lead
from tests.support import rating, study, translation
from tests.support.people import client_of, lead_of
from tests.support.study import claim

pytestmark = pytest.mark.usefixtures("sqlite")
NAME = "Zubeida"
WORK = {
    "admissibility": (study.campaign_of, study.answer, "votes"),
    "rating": (rating.campaign_of, rating.rate, "votes"),
    "translation": (translation.campaign_of_chats, translation.translate, "translations"),
}


def worked_on(kind):
    make, answer, _ = WORK[kind]
    member = members.add(make(1), NAME)
    answer(claim(member))
    return member


@pytest.mark.parametrize("kind", WORK)
def test_an_export_has_names_only_when_they_are_asked_for(kind, panch):
    member, table = worked_on(kind), WORK[kind][2]
    campaign, api = member.campaign, as_lead(member.campaign)
    browser = client_of(lead_of(campaign, "lata").person)
    more = ["--include-unreviewed"]

    def downloads(query):
        path = f"export/{table}.csv?include_unreviewed=true{query}"
        return [api.download(path), browser.get(f"/campaigns/{campaign.slug}/{path}").getvalue()]

    def printed(*flags):
        return panch("export", campaign.slug, "--table", table, *more, *flags).out

    def who(files):
        return {(NAME in str(file), member.pseudonym in str(file)) for file in files}

    unasked = [*downloads(""), *downloads("&pseudonyms=true"), printed(), printed("--pseudonyms")]
    # An empty value asks for nothing.
    unasked += (
        browser.get(
            f"/campaigns/{campaign.slug}/export/{table}.csv?pseudonyms=&include_unreviewed=on"
        ).getvalue(),
    )
    assert who(unasked) == {(False, True)}
    asked = [*downloads("&pseudonyms=false"), *downloads("&pseudonyms=0")]
    assert who([*asked, printed("--no-pseudonyms")]) == {(True, False)}


def test_the_pairs_of_annotators_in_the_api_have_pseudonyms():
    member = worked_on("admissibility")
    study.answer(claim(members.add(member.campaign, "ravi")))
    api = as_lead(member.campaign)
    assert (NAME in str(found := api.get("results/")), member.pseudonym in str(found)) == (
        False,
        True,
    )
    assert NAME in str(api.get("results/?pseudonyms=false"))


def test_translation_statistics_leave_the_page_under_pseudonyms():
    member = worked_on("translation")
    translation.work()
    api, browser = as_lead(member.campaign), client_of(lead_of(member.campaign, "lata").person)
    page = f"/campaigns/{member.campaign.slug}/statistics/"
    for query, called in (("", member.pseudonym), ("?pseudonyms=false", NAME)):
        for numbers in (
            api.get(f"statistics/numbers/{query}"),
            browser.get(f"{page}numbers.json{query}").json(),
        ):
            assert [one["name"] for one in numbers["translators"]] == [called]
    shown = browser.get(page).text
    copies = "".join(re.findall('data-copy="(.*?)"', shown, re.DOTALL))
    assert (NAME in shown, NAME in copies, member.pseudonym in copies) == (True, False, True)
