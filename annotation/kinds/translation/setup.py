"""The lead's choices for a translation campaign, checked the same way on a page and a command."""

from typing import Any, cast

from django import forms
from django.db import transaction

from annotation import audit
from annotation.kinds.translation import machine_translation, preparation, versions
from annotation.kinds.translation.machine_translation import endpoint
from annotation.kinds.translation.machine_translation.fields import PRESENT, TranslationModelField
from annotation.models import Campaign, Person, TranslationSetup
from annotation.setup.shared_forms import SharedForm
from corpora.codemix import taggers
from corpora.errors import Refusal
from generation.models.candidates import without_path

MAX_TRIAL_SIZE = 100
MAX_EXAMPLES = 50


class ExamplesField(forms.CharField):
    """Pairs of lines, the English and then its translation."""

    widget = forms.Textarea(attrs={"rows": 10})

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return "\n\n".join(f"{pair['source']}\n{pair['translation']}" for pair in value)
        return value

    def clean(self, value: Any) -> list[dict[str, str]]:
        lines = [line.strip() for line in super().clean(value).splitlines() if line.strip()]
        if len(lines) % 2 or len(lines) > 2 * MAX_EXAMPLES:
            raise forms.ValidationError(
                f"Write up to {MAX_EXAMPLES} pairs of lines; there are {len(lines)} lines."
            )
        pairs = zip(lines[::2], lines[1::2], strict=True)
        return [{"source": source, "translation": translation} for source, translation in pairs]


class SetupForm(SharedForm):
    trial_size = forms.IntegerField(
        min_value=0,
        max_value=MAX_TRIAL_SIZE,
        help_text="Chats that a new translator must get accepted before going on. 0 is no trial.",
    )
    review_share = forms.FloatField(
        min_value=0,
        max_value=1,
        help_text="After the trial, the chance from 0 to 1 that a translation waits for review.",
    )
    twice_share = forms.FloatField(
        label="Share translated twice",
        min_value=0,
        max_value=1,
        help_text="From 0 to 1. Two translations of a chat show how far translators agree.",
    )
    tagger = forms.ChoiceField(
        choices=[(name, name) for name in taggers.NAMES],
        help_text="paper: GupShup's matching against the English. model: a trained word tagger.",
    )
    uses_ner = forms.BooleanField(
        label="Find named entities with a model",
        required=False,
        help_text="Otherwise only the speakers' names are left out of the language counts.",
    )
    completes_words = forms.BooleanField(
        label="Complete words as translators type",
        required=False,
        help_text="It saves typing, and may make the team’s spelling more alike.",
    )
    examples = ExamplesField(
        label="Reference examples",
        required=False,
        help_text="Shown below the guidelines. Put each English line above its translation.",
    )
    draft_model = TranslationModelField(
        label="Model for machine drafts",
        required=False,
        help_text="Translators then edit its translation instead of starting from nothing, which "
        "can shift how they mix the languages. Trial chats never get a draft. Choose a chat model "
        "or a trained translator, since others answer in English. An endpoint is also sent the "
        "guidelines and some of the team’s translations.",
    )
    draft_share = forms.FloatField(
        label="Share of chats with a machine draft",
        required=False,
        min_value=0,
        max_value=1,
        help_text="From 0 to 1. Below 1, the other chats are a control group in the statistics.",
    )

    def __init__(self, data: Any, *, initial: dict[str, Any], person: Person | None = None) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self.model_field = cast(TranslationModelField, self.fields["draft_model"])
        self.model_field.offer(initial["draft_model"], person)

    def clean_draft_share(self) -> Any:
        share = self.cleaned_data["draft_share"]
        return self.initial["draft_share"] if share is None else share


def current(campaign: Campaign) -> dict[str, Any]:
    setup = TranslationSetup.objects.get(campaign=campaign)
    values = {name: getattr(setup, name) for name in SetupForm.base_fields}
    return values | {"examples": ExamplesField().prepare_value(setup.examples)}


def change(campaign: Campaign, **changes: Any) -> None:
    """For commands, which unlike the page may name any model for machine translation."""
    values = current(campaign) | changes
    form = SetupForm(values | {"draft_model": PRESENT}, initial=values)
    if not form.is_valid():
        raise Refusal("; ".join(f"{name}: {causes[0]}" for name, causes in form.errors.items()))
    save(campaign, form.cleaned_data)


@transaction.atomic
def save(campaign: Campaign, values: dict[str, Any], *, by: Person | None = None) -> None:
    campaign.corpus.lock()
    before = TranslationSetup.objects.values(*values).get(campaign=campaign)
    changed = [name for name in values if values[name] != before[name]]
    for name in changed:
        detail = _as_detail(name, before[name], values[name])
        audit.record("Changed a setting", by=by, campaign=campaign, detail=detail)
    TranslationSetup.objects.filter(campaign=campaign).update(**values)
    campaign.refresh_from_db()
    if "twice_share" in changed:
        preparation.follow_twice_share(campaign)
    if preparation.unfinished_job(campaign):  # which also retries one that failed
        preparation.request(campaign)
    endpoint.follow_settings(campaign, is_new_model="draft_model" in changed)
    machine_translation.request(campaign)
    versions.translations_changed.send(None, campaign=campaign)


def _as_detail(name: str, old: Any, new: Any) -> str:
    label = str(SetupForm.base_fields[name].label or name.replace("_", " ").capitalize())
    if name == "draft_model":
        old, new = (without_path(model) or "none" for model in (old, new))
    return label if name == "examples" else f"{label}: from {old} to {new}"
