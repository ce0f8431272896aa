"""Train models on a campaign's data, and set its test split aside to score them on."""

from datetime import datetime
from functools import partial
from typing import Literal

from rest_framework.exceptions import ValidationError

from annotation.accounts import access
from annotation.api.calls import Call, filled, page_of, values_of
from annotation.api.common import Done
from annotation.api.routing import Routes
from annotation.api.shapes import about, at, optional
from annotation.models import Campaign, TrainedModel
from annotation.training import forms, held_out, reports, splitting, trained
from generation.models import Job, System

routes = Routes("Training", access.campaign_led_by)


class NewTraining:
    """Admissibility trains generators and selectors. Other kinds train summarisers.

    A campaign of chats also trains translators.
    """

    form = forms.TrainingForm
    name: str
    base_model: str = optional("One of the `text_bases` or `encoder_bases` in `choices/`.")


class Sizes:
    train: int
    val: int
    test: int


class TrainingShape:
    id: int = at("model.pk", "Once it is ready, `choices/` offers it as `trained:ID`.")
    name: str = at("model.name")
    folder: str = at("model.folder.name", "What systems, runs and exports call the model.")
    kind: Literal["summarizer", "translator", "generator", "selector"] = at("training.kind")
    data: TrainedModel.Data = at("model.data")
    base_model: str
    direction: System.Direction | None
    multi_task: bool
    multi_view: bool
    sizes: Sizes = at("model.sizes", "Documents in each split. It never sees those in `test`.")
    state: Job.State = at("training.job.state")
    is_ready: bool = at("model.is_ready")
    failure: str
    step: int = at("progress.done")
    steps: int = at("progress.total", "0 until the worker has reported.")
    seconds_left: float | None = at("progress.seconds_left")
    notes: list[str]
    created_at: datetime = at("training.created_at")


class TrainingWithCurves(TrainingShape):
    losses: list[float] = at("training.curve.losses", "One for each step done.")
    held_out: list[list[float]] = at("training.curve.held_out", "Pairs of a step and its loss.")


class SplitChoice:
    form = forms.SplitForm


class SplitShape:
    shares: str
    seed: int
    why_fixed: str = about("Why it cannot change. Empty if it can.")
    sizes: dict[str, Sizes] = about("Documents in each split, for each choice of `data`.")


class FilledShape:
    campaign: str = at("campaign.slug", "A rating campaign, whose `systems/` run the models.")
    added: int = about("Chats that it gained.")
    message: str


@routes.get("training/", page_of(TrainingShape))
def list_trainings(call: Call, campaign: Campaign) -> object:
    """List your models in this campaign, newest first."""
    own = access.trained_models(call.person).filter(campaign=campaign).reverse()
    return call.page(own, lambda some: map(reports.of, some))


@routes.post("training/", TrainingShape, body=NewTraining, status=201)
def start_training(call: Call, campaign: Campaign) -> object:
    """Have a worker train a model. The test split is left out."""
    chosen = filled(partial(forms.TrainingForm, campaign=campaign), call.body).cleaned_data
    for name in forms.FOR_SUMMARISERS:
        if call.body.get(name) and chosen["kind"] != "summarizer":
            raise ValidationError({name: ["This is only for a summariser."]})
    return reports.of(trained.start(campaign, chosen, by=call.person))


@routes.get("training/<int:pk>/", TrainingWithCurves)
def read_training(call: Call, campaign: Campaign, pk: int) -> object:
    """See its curves and the time left."""
    return reports.of(access.trained_model(call.person, campaign, pk))


@routes.post("training/<int:pk>/cancel/", Done)
def cancel_training(call: Call, campaign: Campaign, pk: int) -> object:
    """Stop a training. It keeps its last checkpoint."""
    model = access.trained_model(call.person, campaign, pk)
    return {"message": trained.cancel(model, by=call.person)}


@routes.post("training/<int:pk>/resume/", Done)
def resume_training(call: Call, campaign: Campaign, pk: int) -> object:
    """Queue a cancelled or failed training again."""
    model = access.trained_model(call.person, campaign, pk)
    return {"message": trained.resume(model, by=call.person)}


@routes.delete("training/<int:pk>/")
def delete_model(call: Call, campaign: Campaign, pk: int) -> None:
    """Delete a model, and stop its training. What it has written stays."""
    trained.delete(access.trained_model(call.person, campaign, pk), by=call.person)


@routes.get("training/split/", SplitShape)
def read_split(call: Call, campaign: Campaign) -> object:
    """See how the documents divide into train, validation and test."""
    return values_of(forms.SplitForm(campaign=campaign)) | {
        "why_fixed": splitting.why_fixed(campaign),
        "sizes": reports.sizes(campaign),
    }


@routes.patch("training/split/", SplitShape, body=SplitChoice)
def change_split(call: Call, campaign: Campaign) -> object:
    """Change the split, unless a model or a test campaign rests on it."""
    chosen = filled(partial(forms.SplitForm, campaign=campaign), call.body).cleaned_data
    splitting.change(campaign, **chosen, by=call.person)
    return read_split(call, campaign)


@routes.post("training/test-campaign/", FilledShape, gate=access.translating_campaign_led_by)
def fill_test_campaign(call: Call, campaign: Campaign) -> object:
    """Make a rating campaign of the test split's accepted translations.

    If you have one already, it gains the chats that were accepted since.
    """
    return held_out.fill(campaign, by=call.person)
