"""The pages' forms. `texts.read` checks the text itself, as it does for the API."""

import hashlib

from django import forms

from annotation.models.sources import MAX_NOTE_LENGTH


class WithdrawalForm(forms.Form):
    answers = forms.IntegerField(min_value=0)
    note = forms.CharField(max_length=MAX_NOTE_LENGTH, required=False)

    @property
    def first_error(self) -> str:
        name, errors = next(iter(self.errors.items()))
        return f"{self[name].label}: {errors[0]}"


class CorrectionForm(WithdrawalForm):
    source = forms.CharField(label="Text", required=False)
    summary = forms.CharField(required=False)
    based_on = forms.IntegerField(min_value=1)
    step = forms.CharField(required=False)
    # The `fingerprint` of the text whose changes the lead was shown.
    reviewed = forms.CharField(required=False)

    def clean_summary(self) -> str | None:
        """None if the page has no box for it."""
        return str(self.cleaned_data["summary"]) if "summary" in self.data else None

    @property
    def fingerprint(self) -> str:
        typed = [self.cleaned_data.get(name) for name in ("source", "summary")]
        return hashlib.sha256(ascii(typed).encode()).hexdigest()
