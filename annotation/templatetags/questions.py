"""The wording of shared pages follows from a campaign's questions."""

from django import template
from django.contrib.humanize.templatetags.humanize import apnumber

from annotation.models import Campaign, Task
from annotation.quality import gold

register = template.Library()


@register.filter
def has_scales(campaign: Campaign) -> bool:
    return not all(question.is_yes_or_no for question in campaign.questions)


@register.filter
def tolerance(campaign: Campaign) -> str:
    """How far a rating may be off, such as "one point". Empty if every answer must be exact."""
    points = sorted({q.tolerance for q in campaign.questions if not q.is_yes_or_no})
    if not any(points):
        return ""
    return " or ".join(str(apnumber(one)) for one in points) + " point" + "s" * (points[-1] > 1)


@register.simple_tag
def worked_examples(campaign: Campaign) -> list[gold.Item]:
    return gold.items(campaign, Task.GoldUse.EXAMPLE)
