from django.db import models

from annotation.models.campaigns import Campaign, Member
from annotation.models.translations import Translation
from annotation.models.work import Task


class ChatEntities(models.Model):
    """What the entity model found in a chat's English, kept since finding it is slow."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="entities")
    names = models.JSONField()  # for each box, a list of [text, type]


class Tagging(models.Model):
    """The language tags of a translation, and the counts that follow from them."""

    translation = models.OneToOneField(Translation, models.CASCADE, related_name="tagging")
    # The four inputs of the tagging. It is redone when any of them changes.
    version_number = models.PositiveIntegerField()
    correction_count = models.PositiveIntegerField()  # its own, and the campaign's word tags
    tagger = models.CharField(max_length=10)
    used_ner = models.BooleanField()
    # These two and the tallies are with corrections applied. `c_u` has one value a turn.
    c_avg = models.FloatField()
    c_u = models.JSONField()
    turn_tally = models.JSONField()
    summary_tally = models.JSONField()
    # For each box, [start, end, language, entity] for each token, as the tagger gave them.
    tokens = models.JSONField()


class TagCorrection(models.Model):
    """One click on a word. It is never changed; a later one on the same word overrides it."""

    translation = models.ForeignKey(Translation, models.PROTECT, related_name="corrections")
    position = models.PositiveSmallIntegerField()
    # The box as it then read, so that the word can be found again in a later version.
    text = models.TextField()
    start = models.PositiveIntegerField()
    language = models.CharField(max_length=5)
    author = models.ForeignKey(Member, models.PROTECT, related_name="tag_corrections")
    created_at = models.DateTimeField(auto_now_add=True)


class WordTag(models.Model):
    """A tag for one word throughout a campaign. It is never changed; a later one overrides it."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="word_tags")
    word = models.TextField()  # in its plain form
    language = models.CharField(max_length=5, blank=True)  # empty leaves it to the tagger again
    # Otherwise it is left alone where it is a name, so that "will" does not take Will.
    covers_names = models.BooleanField(default=False)
    author = models.ForeignKey(Member, models.PROTECT, related_name="word_tags")
    created_at = models.DateTimeField(auto_now_add=True)


class Snapshot(models.Model):
    """A campaign's statistics as last worked out, so that the page has nothing to compute."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="snapshot")
    # Each refresh takes the next ticket as it starts, and never replaces a later one's report.
    last_ticket = models.PositiveBigIntegerField(default=0)
    report_ticket = models.PositiveBigIntegerField(default=0)
    made_at = models.DateTimeField(null=True)
    report = models.JSONField(default=dict)
    # chrF by pair of versions, kept since each takes milliseconds and never changes.
    chrf_scores = models.JSONField(default=dict)
