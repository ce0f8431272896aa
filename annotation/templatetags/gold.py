from django import template

from annotation.models import Campaign, Task
from annotation.quality import gold

register = template.Library()


@register.simple_tag
def worked_examples(campaign: Campaign) -> list[gold.Item]:
    return gold.items(campaign, Task.GoldUse.EXAMPLE)
