"""A campaign's flags, and the page on which a lead or reviewer answers one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation import kinds
from annotation.accounts import access
from annotation.errors import Conflict
from annotation.messaging import flags
from annotation.models import Flag, Member, Translation
from annotation.models.answers import MAX_REASON_LENGTH
from annotation.views.acting import as_sentence, number_in, way_back
from annotation.views.routing import Routes
from corpora.errors import Refusal

PER_PAGE = 25
routes = Routes(access.flag_handler_of)


@routes.get("flags/", "flags")
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    everything, resolved = flags.of(member.campaign), "resolved" in request.GET
    still_open = everything.filter(flags.OPEN)
    done = everything.exclude(flags.OPEN).order_by("-resolved_at", "-pk")
    page = Paginator(done if resolved else still_open, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "resolved": resolved,
        "open_count": still_open.count(),
        "resolved_count": done.count(),
    }
    return render(request, "messaging/flags.html", context)


@routes.form("flags/<int:pk>/", "flag")
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    campaign = member.campaign
    flag = get_object_or_404(flags.of(campaign), pk=pk)
    answer, refusal = flag.answer, None
    if request.method == "POST":
        answer = request.POST.get("answer", "")
        try:
            _handle(request, flag, member, answer)
        except Refusal as error:
            refusal = error  # the page comes back with what was typed
            flag = flags.of(campaign).get(pk=pk)
        else:
            return redirect(way_back(request) or reverse("flags", args=[campaign.slug]))
    task = flag.assignment.task
    written = Translation.objects.filter(task=task).order_by("pk")
    context = {
        "flag": flag,
        "task": task,
        "summary": kinds.of(campaign).shown_summary(task),
        "is_lead": member.is_lead,
        "others": flags.on(task).exclude(pk=pk),
        "translation": written.filter(assignment=flag.assignment).first() or written.first(),
        "answer": answer,
        "max_length": MAX_REASON_LENGTH,
        "refusal": refusal and as_sentence(refusal),
        "is_conflict": isinstance(refusal, Conflict),
        "way_back": way_back(request),
    }
    return render(request, "messaging/flag.html", context, status=400 if refusal else 200)


def _handle(request: HttpRequest, flag: Flag, member: Member, answer: str) -> None:
    version, state = number_in(request, "version"), request.POST.get("state")
    if version is None or state not in ("open", "resolved"):
        raise Refusal("the form is incomplete, so try again")
    flags.handle(flag, by=member, answer=answer, is_resolved=state == "resolved", version=version)
    saved = "Your answer is saved, and the" if answer.strip() not in ("", flag.answer) else "The"
    messages.success(request, f"{saved} flag is {state}.")
