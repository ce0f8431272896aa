"""Gold that is drafted from corruptions, as a lead asks for it and approves it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation import access
from annotation.kinds.admissibility.questions import QUESTIONS
from annotation.models import GoldDraft, Task
from annotation.quality import drafts
from annotation.views.acting import actor, as_sentence, reporting
from annotation.views.live import render_live
from corpora.errors import Refusal
from corpora.formats.rows import MAX_TEXT_LENGTH
from generation import jobs
from generation.ml.selectors.corruptions import Kind


class DraftForm(forms.Form):
    is_sound = forms.BooleanField(required=False)
    use = forms.ChoiceField(label="Use it as", choices=Task.GoldUse, widget=forms.RadioSelect)

    def __init__(self, data: Any, draft: GoldDraft) -> None:
        super().__init__(data, initial={"is_sound": draft.is_vouched, "use": Task.GoldUse.QUIZ})
        self.kinds = [kind for kind in Kind if kind in draft.corruptions]
        for kind in self.kinds:
            self.fields[f"keep-{kind.name}"] = forms.BooleanField(required=False, initial=True)
            self.fields[f"text-{kind.name}"] = forms.CharField(
                required=False,
                initial=draft.corruptions[kind],
                max_length=MAX_TEXT_LENGTH,
                widget=forms.Textarea({"rows": 2, "aria-label": f"Text of the {kind}"}),
            )

    def rows(self) -> list[tuple[Kind, str, forms.BoundField, forms.BoundField]]:
        labels = {question.field: question.label for question in QUESTIONS}
        return [
            (
                kind,
                labels[drafts.BREAKS[kind][0]],
                self[f"keep-{kind.name}"],
                self[f"text-{kind.name}"],
            )
            for kind in self.kinds
        ]

    def texts(self) -> dict[Kind, str]:
        given = self.cleaned_data
        texts = {kind: " ".join(given[f"text-{kind.name}"].split()) for kind in self.kinds}
        return {kind: text for kind, text in texts.items() if text and given[f"keep-{kind.name}"]}


@login_required
@require_http_methods(["GET", "POST"])
def listing(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "admissibility")
    if request.method == "POST":
        with reporting(request):
            drafts.request(campaign)
        return redirect("gold-drafts", slug)
    context = {
        "campaign": campaign,
        "job": jobs.latest(task=drafts.TASK, subject=campaign.pk),
        "drafts": drafts.waiting(campaign),
    }
    return render_live(request, "quality/gold_drafts.html", "quality/gold_draft_list.html", context)


@login_required
@require_http_methods(["GET", "POST"])
def review(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "admissibility")
    draft = get_object_or_404(GoldDraft, task__campaign=campaign, pk=pk)
    if "dismiss" in request.POST:
        drafts.dismiss(draft)
        return redirect("gold-drafts", slug)
    if not drafts.waiting(campaign).filter(pk=pk).exists():
        messages.info(request, "That draft has been dealt with.")
        return redirect("gold-drafts", slug)
    form = DraftForm(request.POST if request.method == "POST" else None, draft)
    if form.is_valid():
        chosen = {name: form.cleaned_data[name] for name in ("is_sound", "use")}
        try:
            drafts.approve(draft, texts=form.texts(), by=actor(request), **chosen)
        except Refusal as refusal:
            form.add_error(None, as_sentence(refusal))
        else:
            messages.success(
                request, f"Document {draft.task.document.external_id} is saved as gold."
            )
            return redirect("gold-drafts", slug)
    context = {"campaign": campaign, "draft": draft, "form": form}
    context["votes"] = draft.task.seats.filter(assignment__state="submitted").count()
    return render(request, "quality/gold_draft.html", context, status=400 if form.errors else 200)


urlpatterns = [
    path("gold/drafts/", listing, name="gold-drafts"),
    path("gold/drafts/<int:pk>/", review, name="gold-draft"),
]
