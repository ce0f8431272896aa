"""The lead's gold sets and their rules, and a newcomer's marked quiz."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotation.accounts import access
from annotation.models import Assignment, Ruling, Task
from annotation.quality import answer_forms, gold, gold_usage, rules, scores
from annotation.views.acting import actor, as_sentence
from corpora.errors import Refusal

Use = Task.GoldUse


@login_required
@require_http_methods(["GET", "POST"])
def gold_sets(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.judged_campaign_led_by(request.user, slug)
    form = rules.RulesForm(request.POST or None, initial=rules.current(campaign), label_suffix="")
    if form.is_valid():
        rules.save(campaign, form.cleaned_data, by=actor(request))
        messages.success(request, "The rules are saved.")
        return redirect("gold", slug)
    context = {
        "campaign": campaign,
        "form": form,
        "warnings": rules.warnings(campaign),
        "by_use": gold_usage.by_use(campaign),
    }
    return render(request, "quality/gold_sets.html", context, status=400 if form.errors else 200)


@login_required
@require_http_methods(["GET", "POST"])
def gold_set(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = access.judged_campaign_led_by(request.user, slug)
    task = get_object_or_404(campaign.tasks, pk=pk)
    if task.gold_use == Task.SET_ASIDE:
        return redirect("set", slug, pk)
    votes = answer_forms.votes_on(task)
    initial = gold.answers_of(task) or answer_forms.leading_answers(votes) | Ruling.standing([task])
    form = answer_forms.GoldForm(request.POST or None, task, initial)
    if form.is_valid():
        try:
            use, reasons = form.cleaned_data["use"], form.reasons()
            gold.save(task, use=use, answers=form.answers(), reasons=reasons, by=actor(request))
        except Refusal as refusal:
            form.add_error(None, as_sentence(refusal))
        else:
            messages.success(request, f"Document {task.document.external_id} is saved as gold.")
            return redirect("gold", slug)
    context = {
        "campaign": campaign,
        "task": task,
        "form": form,
        "rows": form.rows(votes),
        "has_votes": bool(votes),
        "takers": task.assignments.filter(state=Assignment.State.SUBMITTED)
        .exclude(gold_use="")
        .count(),
    }
    return render(request, "quality/gold_set.html", context, status=400 if form.errors else 200)


@login_required
@require_POST
def withdraw(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    task = get_object_or_404(access.judged_campaign_led_by(request.user, slug).tasks, pk=pk)
    gold.withdraw(task, by=actor(request))
    messages.success(request, f"Document {task.document.external_id} is back in the results.")
    return redirect("gold", slug)


@never_cache
@login_required
def marked_quiz(request: HttpRequest, slug: str) -> HttpResponse:
    """Only for those who passed, or someone who failed could retake it under a new name."""
    member = access.member_of(request.user, slug)
    campaign = member.campaign
    if not campaign.questions:
        raise Http404
    if not member.is_admitted:
        return redirect("annotate", slug)
    marks = scores.marked(campaign, Use.QUIZ, member=member)
    given = {(m["candidate"], m["question"]): m["given"] for m in marks.to_dict("records")}
    items = [
        (item.task, [(row, row.mistakes(given)) for row in item.rows if row.answers])
        for item in gold.items(campaign, Use.QUIZ)
        if item.task.pk in marks["task"].to_numpy()
    ]
    context = {"campaign": campaign, "score": scores.score(marks), "items": items}
    return render(request, "quality/marked_quiz.html", context)


urlpatterns = [
    path("gold/", gold_sets, name="gold"),
    path("gold/<int:pk>/", gold_set, name="gold-set"),
    path("gold/<int:pk>/withdraw/", withdraw, name="withdraw-gold"),
    path("quiz/", marked_quiz, name="marked-quiz"),
]
