"""What a lead chooses when trying the generator on a sentence."""

from typing import Any

from django import forms

from annotation.models import Campaign, Person, Tryout
from annotation.setup import generation, model_choices
from annotation.setup.forms import GeneratorForm
from generation.endpoints import is_endpoint
from generation.ml import options

MAX_SOURCE_LENGTH = 1000
# The work of a try, as hypotheses times tokens over all steps. The paper's settings come to 30,400.
MAX_WORK = 40_000


class TryoutForm(GeneratorForm):
    source = forms.CharField(
        label="A sentence",
        max_length=MAX_SOURCE_LENGTH,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )

    def __init__(self, data: Any = None, **more: Any) -> None:
        super().__init__(data, **more)
        self.fields.pop("selector", None)  # a try runs none

    def clean(self) -> None:
        super().clean()
        if chosen := self.cleaned_data["generator"]:
            beam = chosen.beam or options.DEFAULT_BEAMS["cpu"]
            if beam * sum(length * (length + 1) for length in chosen.lengths) > MAX_WORK:
                self.add_error(
                    "lengths", "That is too much for a try. Ask for fewer or a smaller beam."
                )


def initial(campaign: Campaign, tryout: Tryout | None, person: Person) -> dict[str, Any]:
    """The last try's settings, or else the campaign's."""
    like = tryout or generation.generating_run(campaign)
    if like is None or is_endpoint(like.model):
        return {"lengths": "7-13", "fast": True}
    names = {offer.model: name for name, offer in model_choices.offered(person).items()}
    return {
        "source": tryout and tryout.source,
        "generator": names.get(like.model, options.STARTER),
        "lengths": options.format_lengths(like.lengths),
        "beam": like.beam,
        "fast": like.fast,
        "search": like.search,
    }
