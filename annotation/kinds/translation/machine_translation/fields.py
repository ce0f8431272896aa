"""The form field for the translating model. It sends a key, so no browser sees a path."""

from typing import Any, cast

from django import forms

from annotation.kinds.translation.machine_translation import endpoint
from annotation.models import Campaign, Person
from annotation.setup import model_choices
from corpora.codemix.languages import Language
from generation.models.candidates import without_path

# The key of whichever model the campaign has, since a command may set one that is not on offer.
PRESENT = "present"


class TranslationModelField(forms.ChoiceField):
    widget = forms.RadioSelect
    models: dict[str, str]

    def offer(self, present: str, person: Person | None, language: Language) -> None:
        offers = model_choices.translators(person, language) | model_choices.endpoints()
        choices = {"": "None: translators write freely"}
        choices |= {key: offer.label for key, offer in offers.items()}
        self.models = {"": ""} | {key: offer.model for key, offer in offers.items()}
        if present not in self.models.values():
            choices[PRESENT] = without_path(present)
        self.models[PRESENT] = present
        self.choices = list(choices.items())

    def add_estimates(self, campaign: Campaign) -> None:
        """So that a lead sees what an endpoint would take before choosing it."""
        labels = dict(cast(list[tuple[str, str]], self.choices))
        for model, offer in model_choices.endpoints().items():
            labels[model] = f"The endpoint {offer.name}. {endpoint.estimate(campaign, model)}"
        self.choices = list(labels.items())

    def prepare_value(self, value: Any) -> Any:
        return next((key for key, model in self.models.items() if model == value), value)

    def valid_value(self, value: Any) -> bool:
        return value in self.models

    def clean(self, value: Any) -> str:
        return self.models[super().clean(value)]
