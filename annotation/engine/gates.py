"""What keeps someone from new tasks, however many are left, or keeps their answer out."""

from annotation.engine.outcomes import Done, Wait
from annotation.errors import NeedsConsent, QuestionsChanged
from annotation.models import Campaign, Member

RETRY_SECONDS = 30
PREPARING_RETRY_SECONDS = 2


def needs_consent(member: Member) -> bool:
    return _lacks_consent(member) and not member.campaign.is_over


def require_consent(member: Member) -> None:
    """Also applies in a closed campaign, since an answer stored then counts after reopening."""
    if _lacks_consent(member):
        raise NeedsConsent("Agree to the campaign's consent page first.")


def require_questions_of(version: int | None, questions_version: int) -> None:
    """Refuse what was made under a version of the guidelines that had other questions."""
    if version is not None and version < questions_version:
        raise QuestionsChanged


def require_same_questions(campaign: Campaign) -> None:
    """Call it under a task's lock, which a change of the questions also takes."""
    stored = Campaign.objects.values_list("questions_version", flat=True).get(pk=campaign.pk)
    require_questions_of(campaign.questions_version, stored)


def barrier(member: Member) -> Wait | Done | None:
    campaign = member.campaign
    if member.hold == Member.Hold.FAILED_QUIZ:
        return Done("failed_quiz")
    if campaign.is_over:
        return Done("closed")
    require_consent(member)
    if member.hold:
        return Wait("on_hold", RETRY_SECONDS)
    if campaign.state == Campaign.State.UNLAUNCHED:
        return Wait("not_launched", RETRY_SECONDS)
    if campaign.state == Campaign.State.PAUSED:
        return Wait("paused", RETRY_SECONDS)
    if campaign.is_redrawing:
        return Wait("preparing", PREPARING_RETRY_SECONDS)
    return None


def is_at_quota(member: Member) -> bool:
    quota = member.campaign.quota
    return quota is not None and member.answered_count >= quota


def _lacks_consent(member: Member) -> bool:
    return bool(member.campaign.consent_text) and member.consented_at is None
