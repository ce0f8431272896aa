"""What the upgrade makes of answers without a seat, and of consents to an earlier text."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from annotation.accounts import consent, members
from annotation.models import Assignment, Campaign
from annotation.setup import lifecycle
from tests.support.study import Caller, answer, campaign_of, claim, counted, team

pytestmark = pytest.mark.usefixtures("database")


def upgrade():
    module = "annotation.migrations.0012_note_lost_seats_and_old_consents"
    with connection.schema_editor() as editor:
        for operation in import_module(module).Migration.operations:
            operation.code(apps, editor)


def test_only_answers_from_before_the_closing_return_with_their_author():
    campaign = campaign_of(2, overlap=1)
    [member] = team(campaign, 1)
    answer(claim(member))
    in_hand = claim(member)
    lifecycle.move(campaign, "close")
    answer(in_hand)
    members.remove(member, keep_votes=False)
    Assignment.objects.update(would_count=False)
    upgrade()
    members.restore(member)
    assert counted(campaign) == {"0": ["ann-0"], "1": []}


def test_those_who_agreed_to_an_earlier_text_are_asked_again():
    people = team(campaign_of(), 2)
    for member, text in zip(people, ("Earlier.", "Present."), strict=True):
        Campaign.objects.update(consent_text=text)
        consent.agree(member, consent.fingerprint(text))
    upgrade()
    assert [Caller(one).post("campaigns/pilot/next/").status_code for one in people] == [403, 200]
