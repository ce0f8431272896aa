"""Training models: a lead's own in a campaign, and for the admins all that the workers train."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation import kinds
from annotation.accounts import access
from annotation.models import Campaign, TrainedModel
from annotation.stats import splits
from annotation.training import held_out, reports, splitting, trained
from annotation.training.forms import SplitForm, TrainingForm
from annotation.views.acting import actor, as_sentence, reporting
from annotation.views.live import render_live
from annotation.views.routing import Routes, View
from corpora.errors import Refusal
from generation.models import Training
from generation.queue import trainings

# The admins' page has this many in full. Of older ones, it lists those that need or take room.
SHOWN = 10
LEAD = access.campaign_led_by
routes = Routes()


@routes.form("training/", "training", gate=LEAD)
def page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    person = actor(request)
    form = TrainingForm(request.POST if request.method == "POST" else None, campaign=campaign)
    if form.is_valid():
        try:
            trained.start(campaign, form.cleaned_data, by=person)
            return redirect("training", campaign.slug)
        except Refusal as refusal:
            form.add_error(None, as_sentence(refusal))
    own = access.trained_models(person).filter(campaign=campaign).reverse()
    split, translates = splitting.of(campaign), kinds.of(campaign).makes_translations
    context = {
        "reports": list(map(reports.of, own)),
        "form": form,
        "obstacle": trained.obstacle(campaign, person),
        "split": split,
        "shares": splits.format_shares(split.shares),
        # Called by the template, so that a refresh of the list does not count them.
        "sizes": lambda: reports.sizes(campaign),
        "has_no_test_document": lambda: reports.has_no_test_document(campaign),
        "split_form": SplitForm(campaign=campaign),
        "why_fixed": splitting.why_fixed(campaign),
        "other_releases": splitting.other_in_releases(campaign),
        "translates": translates,
        "test_campaign": translates and held_out.campaign_of(campaign, person),
        "test_obstacle": translates and held_out.obstacle(campaign, person),
    }
    response = render_live(request, "training/training.html", "training/own.html", context)
    response.status_code = 400 if form.errors else 200
    return response


@routes.post("training/split/", "change-split", gate=LEAD)
def change_split(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = SplitForm(request.POST, campaign=campaign)
    with reporting(request, "The split is saved."):
        for name, errors in form.errors.items():
            raise Refusal(f"nothing was changed. {form[name].label}: {errors[0]!s}")
        splitting.change(campaign, **form.cleaned_data, by=actor(request))
    return redirect("training", campaign.slug)


@routes.post(
    "training/test-campaign/", "fill-test-campaign", gate=access.translating_campaign_led_by
)
def fill_test_campaign(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    with reporting(request):
        filled = held_out.fill(campaign, by=actor(request))
        messages.success(request, filled.message)
        return redirect("systems", filled.campaign.slug)
    return redirect("training", campaign.slug)


def _refuse_if_deleted(**lookup: int) -> None:
    """For a button on a page that was opened before the model was deleted."""
    if not TrainedModel.objects.filter(**lookup).exists():
        raise Refusal("that model has been deleted")


def _button(act: Callable[..., str]) -> View:
    def view(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
        with reporting(request):
            _refuse_if_deleted(pk=pk)
            model = access.trained_model(request.user, campaign, pk)
            messages.success(request, act(model, by=actor(request)))
        return redirect("training", campaign.slug)

    return view


for action in (trained.cancel, trained.resume, trained.delete):
    verb = action.__name__
    routes.post(f"training/<int:pk>/{verb}/", f"{verb}-model", gate=LEAD)(_button(action))


@routes.get("site/training/", "trainings")
def listing(request: HttpRequest) -> HttpResponse:
    access.admin(request.user)
    every = Training.objects.filter(deleted_at=None).order_by("-pk")
    related = every.select_related("job", "trained_model__campaign", "trained_model__owner")
    found = [reports.Report(one, getattr(one, "trained_model", None)) for one in related]
    older = [one for one in found[SHOWN:] if one.model or one.progress.is_under_way]
    context = {"reports": found[:SHOWN], "older": older}
    return render_live(request, "training/site.html", "training/all.html", context)


@routes.post("site/training/<int:pk>/cancel/", "cancel-training")
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    admin = access.admin(request.user)
    training = get_object_or_404(Training, pk=pk)
    if model := getattr(training, "trained_model", None):
        trained.cancel(model, by=admin)
    else:
        trainings.cancel(training)
    return redirect("trainings")


@routes.post("site/training/<int:pk>/delete/", "delete-training")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    admin = access.admin(request.user)
    with reporting(request):
        _refuse_if_deleted(training=pk)
        model = get_object_or_404(TrainedModel, training=pk)
        messages.success(request, trained.delete(model, by=admin))
    return redirect("trainings")
