from django.db import models

from annotation.models.campaigns import Campaign
from annotation.models.people import Person
from annotation.models.work import Task
from generation.ml.options import PAPER
from generation.ml.selectors.files import Selector
from generation.models import Job


class FittedSelector(models.Model):
    """A ranker's weights, fitted to the campaign's verdicts as they were then."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="selectors")
    number = models.PositiveIntegerField()
    weights = models.JSONField()
    report = models.JSONField()  # its cross-validation
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def selector(self) -> Selector:
        return Selector(f"{self.campaign.slug} fit {self.number}", self.weights)


class GoldProposal(models.Model):
    """Corruptions of one summary of a task's source, which wait for a lead to approve them."""

    task = models.OneToOneField(Task, models.PROTECT, related_name="gold_proposal")
    original = models.TextField()
    # Whether the original is the reference or was judged admissible.
    is_vouched = models.BooleanField()
    corruptions = models.JSONField()  # each text, by its kind
    is_open = models.BooleanField(default=True)


class Tryout(models.Model):
    """A sentence that a lead typed, and what the generator made of it."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="tryouts")
    author = models.ForeignKey(Person, models.PROTECT, related_name="+")
    source = models.TextField()
    model = models.TextField()
    lengths = models.JSONField()
    beam = models.PositiveSmallIntegerField(null=True)
    fast = models.BooleanField()
    search = models.CharField(max_length=10, default=PAPER, db_default=PAPER)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    summaries = models.JSONField(null=True)
    error = models.TextField(blank=True)
