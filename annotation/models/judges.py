from django.db import models

from annotation.models.campaigns import Campaign
from annotation.models.work import Task
from generation.models import Candidate, EndpointUse


class Judge(models.Model):
    """A model that answers a campaign's questions, under one version of them."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="judges")
    name = models.CharField(max_length=100)
    use = models.OneToOneField(EndpointUse, models.PROTECT, related_name="+")
    # The campaign's fields of these names when it began.
    guideline_version = models.PositiveIntegerField()
    questions_version = models.PositiveIntegerField()
    seconds = models.FloatField(default=0, db_default=0)  # spent so far, for the time left
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name"], name="one_judge_per_name")
        ]

    @property
    def is_current(self) -> bool:
        """Whether the campaign still asks what it answered. If not, its answers are never read."""
        return self.questions_version == self.campaign.questions_version


class ModelAnswer(models.Model):
    """A judge's answers on one candidate. They lie apart from people's, so that none is a vote."""

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="answers", db_index=False)
    task = models.ForeignKey(Task, models.CASCADE, related_name="model_answers")
    # As for people: the first of equal texts, and the first of a pair.
    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="model_answers")
    # A pair is asked in both orders, and this is the one with its second candidate shown first.
    # The values name the candidates `a` and `b` in either.
    is_swapped = models.BooleanField(default=False)
    values = models.JSONField()  # by question, as in `Answer`
    source_version = models.PositiveIntegerField(default=1, db_default=1)  # that it was sent

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["judge", "task", "candidate", "is_swapped"], name="one_model_answer_each"
            )
        ]
