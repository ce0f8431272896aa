from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from annotation import compiled
from annotation.models import Campaign, Member
from tests.support.study import at_once, campaign_of, team


def members_since(slug, moment):
    own = Member.objects.filter(campaign__slug=slug, created_at__gte=moment)
    return own.select_related("campaign").order_by("pk")


def test_it_gives_the_orms_rows_for_any_values_and_is_built_once(database):
    first, second = team(campaign_of(), 2)
    built = []
    query = compiled.rows(lambda *blanks: built.append(1) or members_since(*blanks))
    cases = [
        (("pilot", first.created_at), [first, second]),
        (("pilot", second.created_at), [second]),
        (("pilot", timezone.now() + timedelta(days=1)), []),
        (("' OR '%s' = '%s", first.created_at), []),
    ]
    for values, expected in cases:
        assert query(*values) == list(members_since(*values)) == expected
    found = query("pilot", second.created_at)[0]
    assert (found.created_at, found.is_admitted) == (second.created_at, False)
    assert found.campaign.is_simulated is False
    assert built == [1]


def test_threads_that_share_a_query_each_get_their_own_rows(database):
    people = team(campaign_of(), 6)
    query = compiled.rows(lambda pk: Member.objects.filter(pk=pk).values_list("pk", flat=True))
    seen = at_once(*(lambda pk=one.pk: {query(pk)[0] for _ in range(50)} for one in people))
    assert seen == [{one.pk} for one in people]


def test_an_id_too_large_for_the_database_matches_nothing(database):
    assert compiled.rows(lambda pk: Member.objects.filter(pk=pk))(10**30) == []


def test_an_update_takes_new_values_at_each_call_and_counts_its_rows(database):
    campaign = campaign_of(overlap=2)
    grow = compiled.update(
        lambda pk, by: (Campaign.objects.filter(pk=pk), {"overlap": F("overlap") + 1, "quota": by})
    )
    assert [grow(campaign.pk, 7), grow(campaign.pk, 9), grow(campaign.pk + 1, 11)] == [1, 1, 0]
    assert Campaign.objects.values_list("overlap", "quota").get() == (4, 9)
