"""A training as pages and the API show it."""

from dataclasses import dataclass
from functools import cached_property

from annotation import kinds
from annotation.models import Campaign, TrainedModel
from annotation.reports.lines import LineChart, loss_chart
from annotation.training import examples, forms, splitting, trained
from generation import languages
from generation.ml.text_models.settings import Decoding
from generation.models import Job, System, Training
from generation.models.candidates import without_path
from generation.progress import Progress
from generation.queue import trainings


@dataclass
class Report:
    training: Training
    model: TrainedModel | None = None  # None if a command queued it

    @cached_property
    def progress(self) -> Progress:
        return trainings.progress(self.training)

    @property
    def noun(self) -> str:
        return trained.noun(self.training.kind)

    @property
    def base_model(self) -> str:
        return without_path(self.training.settings.get("base", ""))

    @property
    def direction(self) -> str | None:
        return self.training.settings.get("task") if self.training.kind == "summarizer" else None

    @property
    def multi_task(self) -> bool:
        return bool(self.training.settings.get("multi_task"))

    @property
    def multi_view(self) -> bool:
        return bool(self.training.settings.get("recipe", {}).get("sentence_encoder"))

    @property
    def traits(self) -> list[str]:
        is_chat = self.model is None or self.model.campaign.material.is_chat
        language = languages.of(Decoding(**self.training.settings.get("decoding", {})))
        label = self.direction and System.Direction(self.direction).label
        direction = is_chat and label and language.reworded(label)
        every = (direction, self.multi_task and "multi-task", self.multi_view and "Multi-view")
        return [str(one) for one in every if one]

    @property
    def state(self) -> str:
        if self.model and self.model.is_done and not self.model.is_ready:
            return "Its files are missing from the server"
        return self._worded(trainings.state(self.training))

    @property
    def failure(self) -> str:
        return self._worded(self.progress.error)

    @property
    def notes(self) -> list[str]:
        return list(map(self._worded, self.training.notes))

    @property
    def is_stopped(self) -> bool:
        job = self.training.job
        return bool(job and job.state in (Job.State.CANCELLED, Job.State.FAILED))

    @property
    def chart(self) -> LineChart:
        return loss_chart(self.training.curve)

    def _worded(self, text: str) -> str:
        return trained.in_plain_words(text, self.model) if self.model else text


def of(model: TrainedModel) -> Report:
    return Report(model.training, model)


def sizes(campaign: Campaign) -> dict[TrainedModel.Data, dict[str, int]]:
    """For each sort of data that the campaign has, how many documents lie in each split."""
    split = splitting.of(campaign)
    return {
        data: splitting.sizes(split, examples.ids(campaign, data))
        for data in forms.data_of(campaign)
    }


def has_no_test_document(campaign: Campaign) -> bool:
    """The default shares often give a small campaign none, and its first model fixes the split."""
    ids = examples.ids(campaign, TrainedModel.Data.CORPUS)
    uses_generator = kinds.of(campaign).uses_generator
    return not uses_generator and not splitting.sizes(splitting.of(campaign), ids)["test"]
