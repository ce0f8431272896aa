"""A campaign's documents, and generating their candidates."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from annotation import kinds
from annotation.accounts import access
from annotation.imports.reports import printable
from annotation.models import Campaign
from annotation.setup import documents, generation
from annotation.setup.forms import GeneratorForm
from annotation.views import imports
from annotation.views.acting import actor, reporting
from annotation.views.routing import Routes

PER_PAGE = 50
routes = Routes(access.campaign_led_by)


@routes.get("documents/", "documents")
def listing(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return _render_list(request, campaign, GeneratorForm(person=actor(request)))


@routes.post("documents/generate/", "documents-generate", gate=access.generating_campaign_led_by)
def generate(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    generator = None
    if generation.may_choose_generator(campaign):
        if not (form := GeneratorForm(request.POST, person=actor(request))).is_valid():
            return _render_list(request, campaign, form)
        generator = form.cleaned_data["generator"]
    with reporting(request):
        queued = generation.generate(campaign, generator, by=actor(request))
        messages.success(request, f"{queued:,} source{pluralize(queued)} queued for the generator.")
    return redirect("documents", campaign.slug)


def _render_list(request: HttpRequest, campaign: Campaign, form: GeneratorForm) -> HttpResponse:
    query = printable(request.GET.get("q", "").strip())[:200]
    found = documents.matching(campaign, query)
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    uses_generator = kinds.of(campaign).uses_generator
    context = {
        **imports.LIMITS,
        "noun": "source" if uses_generator else campaign.material.noun,
        "total": documents.of(campaign).count(),
        "query": query,
        "page": page,
        "rows": documents.with_standing(campaign, page).defer("source", "original_source"),
        "obstacle": documents.obstacle(campaign, actor(request)),
        "lacking": generation.lacking_candidates(campaign).count() if uses_generator else 0,
        "form": form if generation.may_choose_generator(campaign) else None,
    }
    status = 400 if request.method == "POST" else 200
    return render(request, "setup/documents.html", context, status=status)
