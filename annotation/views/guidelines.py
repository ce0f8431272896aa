"""Where a lead edits the guidelines, and looks at earlier versions."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation.accounts import access
from annotation.errors import Conflict
from annotation.models import Campaign
from annotation.setup import diffs, guidelines, markup, questions
from annotation.views import kept_forms
from annotation.views.acting import actor, as_sentence
from annotation.views.routing import Routes
from corpora.errors import Refusal

routes = Routes(access.campaign_led_by)


@routes.form("guidelines/", "guidelines")
@never_cache
def edit(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    text = request.POST.get("text", guidelines.current(campaign).text)
    context = {"text": text, "max_length": markup.MAX_LENGTH}
    if "HX-Request" in request.headers:
        return render(request, "setup/guidelines_preview.html", context)
    seen = request.POST.get("based_on", "")
    based_on = int(seen) if seen.isdecimal() and len(seen) < 10 else 0
    status = 200
    if request.method == "POST":
        context["base"] = base = guidelines.numbered(campaign, based_on).text
        try:
            is_new = guidelines.revise(campaign, text, by=actor(request), based_on=based_on)
        except Conflict:
            theirs = guidelines.current(campaign)
            context |= {"theirs": theirs, "changes": diffs.changed_lines(base, theirs.text)}
            status = 409
        except Refusal as refusal:
            context["error"], status = as_sentence(refusal), 400
        else:
            saved = "Saved as version {}." if is_new else "Nothing differs from version {}."
            messages.success(request, saved.format(campaign.guideline_version))
            return kept_forms.acknowledge(request, redirect("guidelines", campaign.slug))
    # Only someone who has been shown the other lead's changes may save over them.
    context["based_on"] = based_on if status == 400 else campaign.guideline_version
    context["stored"] = guidelines.current(campaign).text
    context["history"] = guidelines.history(campaign)
    return render(request, "setup/guidelines.html", context, status=status)


@routes.get("guidelines/<int:number>/", "guidelines-version")
def version(request: HttpRequest, campaign: Campaign, number: int) -> HttpResponse:
    shown = get_object_or_404(campaign.guidelines, number=number)
    changes = diffs.changed_lines(guidelines.numbered(campaign, number - 1).text, shown.text)
    reworded = [one for one in questions.history(campaign)[:-1] if one.first == shown]
    context = {"version": shown, "changes": changes, "reworded": reworded}
    return render(request, "setup/guidelines_version.html", context)
