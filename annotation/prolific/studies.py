"""A campaign's Prolific settings."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.db import transaction

from annotation import audit
from annotation.models import Campaign, Person, ProlificStudy
from annotation.models.prolific import new_key
from annotation.setup.shared_forms import SharedForm

MAX_COUNT = 1_000_000
CODES = ("completed_code", "screened_out_code", "failed_checks_code", "no_consent_code")
AS_PROLIFIC_SHOWS_IT = RegexValidator(
    r"\A[A-Za-z0-9_-]+\Z", "Use only letters, digits, - and _. Paste it alone, not in an address."
)


def _text(label: str, help_text: str, max_length: int = 40) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        required=False,
        max_length=max_length,
        validators=[AS_PROLIFIC_SHOWS_IT],
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )


def _count(label: str, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, help_text=help_text, required=False, min_value=1, max_value=MAX_COUNT
    )


class StudyForm(SharedForm):
    is_on = forms.BooleanField(
        label="Take participants from Prolific",
        help_text="When it is off, nobody new comes in. Those who have begun can finish.",
        required=False,
    )
    quota = _count(
        "Tasks for each participant",
        "Hidden checks count, and the quiz does not. The quota holds for every annotator of the "
        "campaign. Without one, a participant works until no task is left.",
    )
    max_participants = _count(
        "Most participants", "Optional. Those who fail, decline or are excluded free their place."
    )
    completed_code = _text(
        "Completed", "For reaching the quota, or running out of tasks after answering most of them."
    )
    screened_out_code = _text("Screened out", "For failing the entry quiz.")
    failed_checks_code = _text("Failed checks", "For being paused by the gold rule.")
    no_consent_code = _text("No consent", "For declining on the consent page.")
    study_id = _text("Study id", "Optional. Addresses with another id are refused.", 64)
    requires_signature = forms.BooleanField(
        label="Require the signed address",
        help_text="Only where your Prolific workspace signs its study addresses.",
        required=False,
    )
    workspace_id = _text("Workspace id", "Optional. A signature must then be for it.", 64)

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        if given.get("is_on") and given.get("completed_code") == "":
            self.add_error("completed_code", "Participants need this code to be paid.")
        for name in CODES[1:]:
            if given.get(name) and given[name] == given.get("completed_code"):
                self.add_error(name, "This must differ from the code for a completed study.")
        if given.get("workspace_id") and not given.get("requires_signature"):
            self.add_error("workspace_id", "Only a signed address names its workspace.")


def current(campaign: Campaign) -> dict[str, Any]:
    study = ProlificStudy.objects.filter(campaign=campaign).first() or ProlificStudy()
    own = {name: getattr(study, name) for name in StudyForm.base_fields if name != "quota"}
    return own | {"quota": campaign.quota}


@transaction.atomic
def change(campaign: Campaign, *, by: Person | None, **values: Any) -> ProlificStudy:
    """`values` are StudyForm's. The log names what changed, and never a code."""
    before = current(campaign)
    changed = [name for name, value in values.items() if value != before[name]]
    campaign.quota = values.pop("quota", campaign.quota)
    campaign.save(update_fields=["quota"])
    study, _ = ProlificStudy.objects.update_or_create(campaign=campaign, defaults=values)
    if changed:
        after = current(campaign)
        detail = "; ".join(_described(name, after[name]) for name in changed)
        audit.record("Changed the Prolific settings", by=by, campaign=campaign, detail=detail)
    return study


@transaction.atomic
def replace_address(study: ProlificStudy, *, by: Person) -> None:
    study.key = new_key()
    study.save(update_fields=["key"])
    audit.record("Replaced the Prolific study address", by=by, campaign=study.campaign)


def _described(name: str, value: object) -> str:
    label = StudyForm.base_fields[name].label
    if name in CODES:
        return f"the code “{label}”"
    return f"{label}: {('no', 'yes')[value] if isinstance(value, bool) else value or 'none'}"
