"""The settings that a campaign of any kind has."""

from typing import Any

from django import forms
from django.db import transaction

from annotation import audit, kinds
from annotation.accounts import consent
from annotation.models import Campaign, Person
from annotation.setup import campaigns, markup
from annotation.setup.forms import overlap_field
from annotation.setup.shared_forms import SharedForm
from corpora.errors import Refusal

MAX_QUOTA = 1_000_000
PLAIN = ("title", "lease_minutes", "quota")


class SettingsForm(SharedForm):
    title = forms.CharField(
        required=False,
        max_length=campaigns.MAX_TITLE_LENGTH,
        help_text="Annotators see it too. The campaign’s address stays as it is.",
    )
    lease_minutes = forms.IntegerField(
        label="Lease in minutes",
        min_value=1,
        max_value=campaigns.MAX_LEASE_MINUTES,
        help_text="How long an idle person keeps a task before it is offered to others.",
    )
    quota = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_QUOTA,
        help_text="The most tasks that one annotator may answer. Left empty, there is no limit.",
    )
    consent_text = forms.CharField(
        required=False,
        widget=forms.Textarea(attrs={"rows": 8}),
        help_text="Markdown. If there is any, annotators agree to it before they go on, and "
        "again whenever it changes.",
    )
    consent_change_is_minor = forms.BooleanField(
        label="This change to the consent text is minor",
        required=False,
        help_text="Such as a corrected typo. Those who have agreed are then not asked again.",
    )

    def __init__(self, data: Any, *, campaign: Campaign) -> None:
        super().__init__(data, label_suffix="")
        self.fields["overlap"] = overlap_field(kinds.of(campaign).max_overlap)
        self.order_fields(["title", "overlap"])
        for name, field in self.fields.items():
            field.initial = getattr(campaign, name, False)

    def clean_title(self) -> str:
        return campaigns.checked_title(self.cleaned_data["title"])

    def clean_consent_text(self) -> str:
        try:
            return markup.checked(self.cleaned_data["consent_text"])
        except Refusal as refusal:
            raise forms.ValidationError(f"Not saved: {refusal}.") from refusal

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


def change(campaign: Campaign, changes: dict[str, Any], *, by: Person) -> None:
    """Only the overlap can be refused. It comes first, so that a refusal changes nothing."""
    if "overlap" in changes:
        campaigns.set_overlap(campaign, changes["overlap"], by=by)
    with transaction.atomic():
        before = Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
        for name in PLAIN:
            old = getattr(before, name)
            if (new := changes.get(name, old)) == old:
                continue
            setattr(campaign, name, new)
            campaign.save(update_fields=[name])
            label = SettingsForm.base_fields[name].label or name.title()
            detail = f"{label}: from {old or 'none'} to {new or 'none'}"
            audit.record("Changed a setting", by=by, campaign=campaign, detail=detail)
    if "consent_text" in changes:
        is_minor = changes.get("consent_change_is_minor", False)
        consent.change_text(campaign, changes["consent_text"], is_minor=is_minor, by=by)
