from typing import Any

from django import forms

from annotation.judges.running import MAX_NAME_LENGTH
from annotation.setup import model_choices


class EndpointForm(forms.Form):
    model = forms.ChoiceField(label="Endpoint")

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)
        offered = [(name, offer.label) for name, offer in model_choices.endpoints().items()]
        self.fields["model"].choices = offered  # type: ignore[attr-defined]


class JudgeForm(EndpointForm):
    name = forms.CharField(
        label="Name of the judge",
        required=False,
        max_length=MAX_NAME_LENGTH,
        help_text="It stands in the exports as the annotator. Releases publish it, and the prompt.",
    )
    based_on = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)
