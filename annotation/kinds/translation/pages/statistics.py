"""The code-mixing statistics, and chats coloured by language, for reviewers and leads."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST

from annotation.accounts import access
from annotation.errors import Conflict
from annotation.exports.tables import MEDIA_TYPES, Options
from annotation.kinds.translation import analysis, current_texts
from annotation.kinds.translation.analysis import corrections, figures, tables, tagged_chat, tagging
from annotation.kinds.translation.analysis.report import EVERYONE, IMPORTED
from annotation.models import Campaign, Member, Snapshot, Translation
from annotation.reports.cells import Link
from annotation.views.export import download_headers, wants_pseudonyms
from corpora.codemix import draft_groups
from corpora.errors import Refusal

CHATS_PER_PAGE = 20
UNITS = {"turns": "turn", "summaries": "summary"}
DRAFT_GROUPS = {key: f"{key.capitalize()} translations" for key in draft_groups.GROUPS}


class CorrectionForm(forms.Form):
    version_number = forms.IntegerField()
    position = forms.IntegerField()
    start = forms.IntegerField()
    language = forms.CharField()


@login_required
def statistics(request: HttpRequest, slug: str) -> HttpResponse:
    member = access.reviewer_of(request.user, slug)
    campaign = member.campaign
    # Asked first: a refresh that ends in between then shows as under way, and not as missing.
    is_refreshing = analysis.JOB.is_active(campaign.pk)
    context = _shown(request, campaign)
    chats = current_texts.counted(campaign, include_unreviewed=True)
    if context["group"] == IMPORTED:
        chats = chats.filter(assignment=None)
    elif context["group"] in DRAFT_GROUPS:
        own = [key for key, groups in draft_groups.COUNTS_IN.items() if context["group"] in groups]
        chats = current_texts.with_draft_group(chats).filter(draft_group__in=own)
    elif context["group"] != EVERYONE:
        chats = chats.filter(assignment__member=context["group"])
    ids = chats.order_by("task__document", "pk").values_list("pk", flat=True)
    page = Paginator(ids, CHATS_PER_PAGE).get_page(request.GET.get("page"))
    on_page = Translation.objects.filter(pk__in=list(page)).order_by("task__document", "pk")
    context |= {
        "is_lead": member.is_lead,
        "is_refreshing": is_refreshing,
        "failure": "" if is_refreshing else analysis.JOB.failure(campaign.pk),
        "page": page,
        "chats": on_page.select_related("task__document", "assignment__member__person", "tagging"),
    }
    if context["described"]:
        context["tables"] = _tables(**context)
    return render(request, "translation/statistics/statistics.html", context)


@require_POST
@login_required
def refresh(request: HttpRequest, slug: str) -> HttpResponse:
    analysis.request_refresh(access.reviewer_of(request.user, slug).campaign)
    return redirect("statistics", slug)


@login_required
def numbers(request: HttpRequest, slug: str) -> HttpResponse:
    shown = _shown(request, access.reviewer_of(request.user, slug).campaign)
    report = shown["report"]
    if not report:
        raise Http404
    called = "pseudonym" if wants_pseudonyms(request.GET) else "name"
    reply = {
        **{key: report[key] for key in ("tagger", "uses_ner", "untagged", "agreement")},
        "simulated": shown["campaign"].is_simulated,
        "corpus": report["groups"][EVERYONE],
        "translators": [
            {"name": name, **report["groups"][group]}
            for name, group in sorted((row[called], row["group"]) for row in shown["translators"])
        ],
        "draft_groups": {key: report["groups"][key] for key in shown["draft_groups"]},
    }
    headers = download_headers(f"{slug}-statistics.json", "application/json")
    return HttpResponse(JsonResponse(reply).content, headers=headers)


@login_required
def chart(request: HttpRequest, slug: str, name: str, format: str) -> HttpResponse:
    shown = _shown(request, access.reviewer_of(request.user, slug).campaign)
    drawn = shown["charts"].get(name)
    filename = f"{slug}-{shown['part']}-{name}.{format}"
    if drawn and format == "svg":
        image = render_to_string(drawn.template, {"chart": drawn})
        return HttpResponse(image, headers=download_headers(filename, "image/svg+xml"))
    if drawn and format == "csv":
        table = drawn.table.csv()
        return HttpResponse(table, headers=download_headers(filename, MEDIA_TYPES["csv"]))
    raise Http404


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def chat_tags(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    member = access.reviewer_of(request.user, slug)
    campaign = member.campaign
    chosen = Translation.objects.filter(task__campaign=campaign, pk=pk)
    translation = get_object_or_404(chosen)
    problem, status = "", 200
    if request.method == "POST":
        try:
            position = _correct(request, translation, member)
            return redirect(f"{reverse('tagged-chat', args=[slug, pk])}#box-{position}")
        except Refusal as refusal:
            problem, status = str(refusal), 409 if isinstance(refusal, Conflict) else 400
    [tagged] = tagging.read(current_texts.load(chosen), campaign.translation_setup)
    context = {
        "campaign": campaign,
        "translation": tagged.current.translation,
        "tagged": tagged,
        "lines": tagged_chat.lines(tagged),
        "is_counted": current_texts.counted(campaign, include_unreviewed=True)
        .filter(pk=pk)
        .exists(),
        "others": translation.task.translations.exclude(pk=pk).order_by("pk"),
        "problem": problem,
    }
    return render(request, "translation/statistics/chat.html", context, status=status)


def _correct(request: HttpRequest, translation: Translation, member: Member) -> int:
    # A button has one value, so it holds both the word's place and its new language.
    start, _, language = request.POST.get("tag", "").partition(" ")
    form = CorrectionForm(request.POST.dict() | {"start": start, "language": language})
    if not form.is_valid():
        raise Refusal("That correction names no word. Reload the page.")
    corrections.correct(translation, member, **form.cleaned_data)
    return int(form.cleaned_data["position"])


def _tables(described: figures.Described, part: str, unit: str, **shown: Any) -> dict[str, Any]:
    translators = [
        (Link(row["name"], f"?by={row['group']}&part={part}"), row["described"])
        for row in shown["translators"]
    ]
    unnamed = sorted((row["pseudonym"], row["described"]) for row in shown["translators"])
    split = {key: shown["report"]["groups"][key][part] for key in shown["draft_groups"]}
    is_split = draft_groups.DRAFTED in split
    return {
        "drafted": tables.drafted_against_free(split, part) if is_split else None,
        "measures": tables.measures(described, part, unit),
        "words": tables.words(described, unit),
        "spellings": tables.spellings(described),
        "translators": tables.by_translator(translators, part),
        "unnamed_translators": tables.by_translator(unnamed, part),
        **tables.translated_twice(shown["report"]["agreement"]),
    }


def _shown(request: HttpRequest, campaign: Campaign) -> dict[str, Any]:
    """The part of the snapshot that the address asks for."""
    snapshot = Snapshot.objects.filter(campaign=campaign).only("report", "made_at").first()
    report = snapshot.report if snapshot else {}
    groups = report.get("groups", {})
    group = request.GET["by"] if request.GET.get("by") in groups else EVERYONE
    part = request.GET["part"] if request.GET.get("part") in UNITS else "turns"
    described = groups[group][part] if groups else None
    # Names are looked up now, so that anonymising someone takes effect at once.
    names, pseudonyms = (
        {str(pk): name for pk, name in options.names(campaign).items()} | {IMPORTED: "Imported"}
        for options in (Options(pseudonyms=False), Options())
    )
    return {
        "campaign": campaign,
        "snapshot": snapshot,
        "report": report,
        "covered": groups[EVERYONE]["turns"]["conversations"] if groups else 0,
        "group": group,
        "group_name": (names | DRAFT_GROUPS).get(group),
        "draft_groups": {key: name for key, name in DRAFT_GROUPS.items() if key in groups},
        "part": part,
        "unit": UNITS[part],
        "described": described,
        "measures": figures.measures(described, UNITS[part]) if described else {},
        "charts": figures.charts(described, part) if described else {},
        "translators": [
            {
                "group": key,
                "name": name,
                "pseudonym": pseudonyms[key],
                "described": groups[key][part],
            }
            for key, name in sorted(names.items(), key=lambda pair: pair[1].casefold())
            if key in groups
        ],
    }


urlpatterns = [
    path("statistics/", statistics, name="statistics"),
    path("statistics/refresh/", refresh, name="refresh-statistics"),
    path("statistics/numbers.json", numbers, name="statistics-numbers"),
    path("statistics/charts/<slug:name>.<slug:format>", chart, name="chart"),
    path("statistics/chats/<int:pk>/", chat_tags, name="tagged-chat"),
]
