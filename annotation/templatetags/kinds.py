"""How shared templates reach a campaign's kind without naming it."""

from typing import Any

from django import template
from django.template import TemplateDoesNotExist

from annotation import kinds
from annotation.judges.exports import is_of_judges
from annotation.models import Campaign
from annotation.releases import publication
from annotation.views import kind_pages

register = template.Library()
register.filter("kind", kinds.of)
register.filter("pages", kind_pages.of)
register.filter("has_releases", lambda campaign: campaign.kind in publication.by_kind())


@register.filter
def table_names(campaign: Campaign) -> list[str]:
    """The judges' tables are offered on their own page."""
    return [name for name in kinds.of(campaign).tables(campaign) if not is_of_judges(name)]


@register.simple_tag(takes_context=True)
def kind_part(context: Any, name: str) -> Any:
    """Include templates/KIND/parts/NAME.html, if the campaign's kind has that file."""
    try:
        part = context.template.engine.get_template(f"{context['campaign'].kind}/parts/{name}.html")
    except TemplateDoesNotExist:
        return ""
    return part.render(context)


@register.filter
def worded(text: str, campaign: Campaign) -> str:
    return campaign.material.worded(text)


@register.filter
def has_own_questions(campaign: Campaign) -> bool:
    return bool(kinds.of(campaign).question_types)
