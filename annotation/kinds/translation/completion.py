"""What one translator's completions are drawn from, and how many they took."""

from typing import Any

from django.db.models import Sum

from annotation.kinds.translation import turn_pairs
from annotation.models import Assignment, Campaign, Translation, TranslationSetup
from annotation.models.translations import InitialText
from corpora.codemix.completion import counts

TEAM_CHATS, OWN_CHATS = 300, 100


def tables(assignment: Assignment) -> dict[str, Any] | None:
    """None if the lead has turned completion off. Nobody's work on this chat is among them."""
    campaign = assignment.member.campaign
    is_on = TranslationSetup.objects.filter(campaign=campaign, completes_words=True).exists()
    if not is_on or campaign.language.is_unspaced:  # where a word ends cannot be told
        return None
    own = Translation.objects.filter(assignment__member=assignment.member)
    team = turn_pairs.finished(campaign).exclude(assignment__member=assignment.member)
    drafted = InitialText.objects.filter(group=InitialText.Group.DRAFTED)
    # As with suggestions, someone who writes freely is kept from a model's words.
    unwanted = drafted.none() if drafted.filter(assignment=assignment).exists() else drafted
    earlier = [
        (english, text, translations is own)
        for translations, chats in ((own, OWN_CHATS), (team, TEAM_CHATS))
        for _, english, text in turn_pairs.of_latest(
            translations.exclude(task=assignment.task).exclude(
                assignment__initial_text__in=unwanted
            ),
            chats,
        )
    ]
    boxes = assignment.task.translation_source.boxes
    english = {word for box in boxes for word in counts.words_of(box["text"])}
    return counts.for_chat(english, earlier, campaign.language)


def taken(assignment: Assignment) -> int:
    own = InitialText.objects.filter(assignment=assignment)
    return own.values_list("completed_words", flat=True).first() or 0


def record(assignment: Assignment, words: int) -> None:
    """`words` is the total so far, so a request that is repeated or late adds nothing."""
    own = InitialText.objects.filter(assignment=assignment, completed_words__lt=words)
    own.update(completed_words=words)


def by_translator(campaign: Campaign) -> dict[int, int]:
    """The words that each member took, in the chats that they submitted."""
    submitted = InitialText.objects.filter(
        assignment__member__campaign=campaign,
        assignment__state=Assignment.State.SUBMITTED,
        completed_words__gt=0,
    )
    return dict(submitted.values_list("assignment__member").annotate(Sum("completed_words")))
