"""What waits for someone, and the list of their campaigns."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.accounts import access
from annotation.models import Assignment, Campaign, Member, Seat
from annotation.monitoring.attention import gathering
from annotation.views.accounts import first_page
from annotation.views.acting import actor
from annotation.views.routing import Routes

routes = Routes()


@dataclass(frozen=True)
class Card:
    member: Member
    link: str
    done: int
    total: int


@routes.get("", "home")
def home(request: HttpRequest) -> HttpResponse:
    members = list(access.memberships(request.user).reverse())
    cards = _cards(members)
    archived = [card for card in cards if card.member.campaign.state == Campaign.State.ARCHIVED]
    context = {
        "current": [card for card in cards if card not in archived],
        "archived": archived,
        "attention": gathering.for_person(actor(request), members),
    }
    return render(request, "home.html", context)


def _cards(members: list[Member]) -> list[Card]:
    overseen = [member.campaign_id for member in members if not member.is_annotator]
    # Seats are counted from their index alone. A taken one may be only leased or staged.
    rows = Seat.objects.filter(campaign__in=overseen).values_list("campaign", "state")
    seats: dict[int, Counter[str]] = defaultdict(Counter)
    for campaign, state, count in rows.annotate(count=Count("*")):
        seats[campaign][state] = count
    leases = Assignment.objects.filter(
        member__campaign__in=overseen, state=Assignment.State.LEASED, seat__isnull=False
    )
    leased = Counter(leases.values_list("member__campaign", flat=True))
    staged = Assignment.staged(overseen).values_list("seat__campaign")
    leased.update(dict(staged.annotate(count=Count("*"))))

    def card(member: Member) -> Card:
        if member.is_annotator:
            done = member.answered_count
            return Card(member, first_page(member), done, max(done, member.task_goal))
        own = seats[member.campaign_id]
        done = own[Seat.State.TAKEN] - leased[member.campaign_id]
        return Card(member, first_page(member), done, own.total())

    return list(map(card, members))
