"""The list of someone's campaigns."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.accounts import access
from annotation.models import Assignment, Campaign, Member, Seat
from annotation.views.accounts import first_page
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
    cards = [_card(member) for member in access.memberships(request.user).reverse()]
    archived = [card for card in cards if card.member.campaign.state == Campaign.State.ARCHIVED]
    current = [card for card in cards if card not in archived]
    return render(request, "home.html", {"current": current, "archived": archived})


def _card(member: Member) -> Card:
    campaign = member.campaign
    if member.is_annotator:
        done = member.answered_count
        return Card(member, first_page(member), done, max(done, member.task_goal))
    # Seats are counted from their index alone. A taken one holds an answer or an open lease.
    seats = Counter(dict(campaign.seats.values_list("state").annotate(count=Count("*"))))
    leased = Assignment.objects.filter(
        member__campaign=campaign, state=Assignment.State.LEASED, seat__isnull=False
    )
    return Card(member, first_page(member), seats[Seat.State.TAKEN] - leased.count(), seats.total())
