"""The wording of shared pages follows from a campaign's questions."""

from collections.abc import Mapping, Sequence

from django import template
from django.contrib.humanize.templatetags.humanize import apnumber
from django.template.defaultfilters import pluralize

from annotation.models import Campaign, Task
from annotation.quality import gold
from annotation.questions import layout, remarks
from annotation.questions.types import Criterion, Question, Spans, YesNo
from annotation.questions.votes import Judged

register = template.Library()


@register.filter
def has_scales(campaign: Campaign) -> bool:
    return any(one.is_ordered for one in campaign.criteria)


@register.filter
def asks_only_scales(campaign: Campaign) -> bool:
    return all(one.is_ordered for one in campaign.criteria)


@register.filter
def asks_only_yes_or_no(campaign: Campaign) -> bool:
    return all(isinstance(one, YesNo) for one in campaign.questions)


@register.filter
def asks_for_spans(campaign: Campaign) -> bool:
    return any(isinstance(one, Spans) for one in campaign.questions)


@register.filter
def name_of(criterion: Criterion, number: int) -> str:
    return criterion.name_of(number)


@register.filter
def tolerance(campaign: Campaign) -> str:
    """How far a rating may be off, such as "one point". Empty if every answer must be exact."""
    scales = [one for one in campaign.criteria if one.is_ordered]
    points = {one.tolerance: "" for one in scales}
    if not any(points):
        return ""
    if len(points) > 1:
        points = {n: f" ({', '.join(q.label for q in scales if q.tolerance == n)})" for n in points}
    return " or ".join(f"{apnumber(n)} point{pluralize(n)}{where}" for n, where in points.items())


@register.simple_tag
def layout_of(questions: Sequence[Question]) -> layout.Layout:
    return layout.of(questions)


@register.simple_tag
def worked_examples(campaign: Campaign) -> list[gold.Item]:
    return gold.items(campaign, Task.GoldUse.EXAMPLE)


@register.inclusion_tag("questionnaire/remarks.html")
def spans_and_comments(judged: Judged, names: Mapping[int, str]) -> dict[str, object]:
    """A summary with everyone's spans over it, and what each person marked and wrote."""
    return {"stretches": remarks.stretches(judged), "remarks": remarks.of(judged, names)}


@register.inclusion_tag("questionnaire/remark_list.html")
def comments_on_pair(judged: Judged, names: Mapping[int, str]) -> dict[str, object]:
    return {"remarks": remarks.of(judged, names), "sides": remarks.sides_seen(judged, names)}
