import pytest

from annotation.models import Answer
from annotation.questions import answer_store
from tests.support.study import campaign_of, claim, team


@pytest.mark.parametrize("values", [(True, True), (True, True, 1), (True, True, None)])
def test_values_that_the_questions_do_not_allow_are_never_stored(sqlite, values):
    campaign = campaign_of(1)
    assignment = claim(*team(campaign, 1))
    revision = assignment.revisions.create(number=1)
    with pytest.raises(ValueError, match=r"shorter|is not an answer"):
        answer_store.add(campaign.questions, [(revision.pk, assignment.shown_order[0], values)])
    assert not Answer.objects.exists()
