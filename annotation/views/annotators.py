"""Each annotator's record, and the lead's ways to pause, exclude and restore them."""

from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.accounts import access, members
from annotation.messaging import flags
from annotation.models import Campaign, Member
from annotation.quality import exclusion, holds
from annotation.quality.answer_forms import MAX_NOTE_LENGTH
from annotation.quality.records import Record, record_of, records
from annotation.questions.types import Criterion
from annotation.reports.tables import Cell, Coefficient, Link, ReportTable, Share
from annotation.views.acting import actor, reporting
from annotation.views.routing import Routes
from generation.progress import duration

FLAGS_SHOWN = 10
ENTRIES_SHOWN = 20
PER_PAGE = 500
routes = Routes(access.campaign_led_by)


class Duration(Coefficient):
    """Reads as 21 min, and is copied into CSV as seconds."""

    def _digits(self, number: float) -> str:
        return duration(number)


class ExclusionForm(forms.Form):
    reason = forms.CharField(
        label="Reason, for the log", max_length=MAX_NOTE_LENGTH, required=False
    )


@routes.get("annotators/", "annotators")
def annotators(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    everyone = records(campaign)
    page = Paginator(everyone, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "table": _table(campaign, list(page)),
        "flagged": [r for r in everyone if r.concerns and r.member.status == Member.Status.ACTIVE],
    }
    return render(request, "quality/annotators.html", context)


@routes.get("annotators/<int:pk>/", "annotator")
def annotator(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    member = get_object_or_404(campaign.members, pk=pk)
    record = record_of(member)
    if record is None:
        raise Http404
    entries = campaign.audit_entries.filter(member=member).select_related("actor", "member__person")
    context = {
        "member": member,
        "record": record,
        "flags": flags.of(campaign).filter(assignment__member=member).reverse()[:FLAGS_SHOWN],
        "entries": entries.order_by("-pk")[:ENTRIES_SHOWN],
        "figures": dict(list(_figures(campaign, record).items())[3:]),
    }
    return render(request, "quality/annotator.html", context)


@routes.form("annotators/<int:pk>/exclude/", "exclude")
def exclude(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    member = access.annotator_in(campaign, pk)
    form = ExclusionForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        reason = form.cleaned_data["reason"]
        members.remove(member, keep_votes=False, by=actor(request), reason=reason)
        messages.success(request, f"{member.name} is excluded, and their answers no longer count.")
    if form.is_valid() or member.status == Member.Status.EXCLUDED:
        return redirect("annotator", campaign.slug, pk)
    return _preview(request, member, form=form)


@routes.form("annotators/<int:pk>/restore/", "restore")
def restore(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    member = access.annotator_in(campaign, pk)
    if request.method == "POST":
        with reporting(request):
            members.restore(member, by=actor(request))
            messages.success(request, f"{member.name} is restored.")
    if member.status != Member.Status.EXCLUDED:
        return redirect("annotator", campaign.slug, pk)
    return _preview(request, member)


@routes.post("annotators/<int:pk>/anonymise/", "anonymise")
def anonymise(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    members.dismiss(access.annotator_in(campaign, pk), by=actor(request))
    return redirect("annotator", campaign.slug, pk)


@routes.post("annotators/<int:pk>/pause/", "pause-annotator")
def pause(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    holds.pause(access.annotator_in(campaign, pk), by=actor(request))
    return redirect("annotator", campaign.slug, pk)


@routes.post("annotators/<int:pk>/resume/", "resume-annotator")
def resume(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    holds.resume(access.annotator_in(campaign, pk), by=actor(request))
    return redirect("annotator", campaign.slug, pk)


def _preview(request: HttpRequest, member: Member, form: forms.Form | None = None) -> HttpResponse:
    context = {"member": member, "preview": exclusion.preview(member), "form": form}
    return render(request, "quality/exclusion.html", context)


def _table(campaign: Campaign, everyone: list[Record]) -> ReportTable | None:
    rows = [_figures(campaign, record) for record in everyone]
    if not rows:
        return None
    note = "Brackets hold 95% intervals over tasks, with the people held fixed."
    cells = [list(row.values()) for row in rows]
    return ReportTable("annotators", "Annotators", list(rows[0]), cells, note)


def _figures(campaign: Campaign, record: Record) -> dict[str, Cell]:
    member, pace = record.member, record.pace
    criteria = campaign.criteria
    return {
        "Name": Link(member.name, reverse("annotator", args=[campaign.slug, member.pk])),
        "Standing": member.standing,
        "Flags": ", ".join(dict(record.concerns)) or None,
        "Tasks": member.answered_count,
        **(_of_judging(criteria, record) if criteria else {}),
        "Time per task": Duration(pace.median_seconds) if pace else None,
        "Time worked": Duration(pace.total_seconds) if pace else None,
    }


def _of_judging(criteria: Sequence[Criterion], record: Record) -> dict[str, Cell]:
    profile = record.profile
    figures: dict[str, Cell] = {
        "Gold accuracy": Share(record.gold_accuracy, places=0),
        "Agreement": Share(profile.agreement if profile else None, places=0),
    }
    if all(one.is_yes_or_no for one in criteria):
        return figures | {"Yes rate": Share(profile.yes_rate if profile else None, places=0)}
    name = "Weighted κ" if any(one.is_ordered for one in criteria) else "κ"
    figures[name] = Coefficient(profile.kappa if profile else None, places=2)
    # A profile pools the questions, so its mean says nothing if their scales differ.
    if all(one.is_ordered and one.scale == criteria[0].scale for one in criteria):
        mean = criteria[0].scale[0] + profile.mean_place if profile else None
        figures["Mean rating"] = Coefficient(mean, places=2)
    return figures
