from django import template

from annotation import audit
from annotation.accounts import access
from annotation.models import Campaign, Member, Person

register = template.Library()
register.filter(audit.actor_name)


@register.filter
def is_led_by(campaign: Campaign, person: Person) -> bool:
    return access.memberships(person).filter(campaign=campaign, role=Member.Role.LEAD).exists()
