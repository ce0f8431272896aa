"""File downloads, for the pages and the API."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation import kinds
from annotation.exports.tables import MEDIA_TYPES
from annotation.models import Campaign
from annotation.stats import splits
from corpora.errors import Refusal

# A workbook cannot be streamed, and this many rows are written before a proxy's usual timeout.
MAX_SHEET_ROWS = 75_000
CONTENT_TYPES = MEDIA_TYPES | {
    "json": "application/json",
    "svg": "image/svg+xml",
    "yaml": "application/yaml",
}


class SharesField(forms.CharField):
    """The shares of the train, validation and test splits, such as 80/10/10."""

    def clean(self, value: Any) -> splits.Shares:
        text = super().clean(value)
        try:
            return splits.parse_shares(text) if text else splits.DEFAULT_SHARES
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


class PseudonymsForm(forms.Form):
    # A checkbox would read a missing value as false, and so give names that nobody asked for.
    pseudonyms = forms.NullBooleanField(
        required=False, widget=forms.TextInput, help_text="True by default. False gives names."
    )

    def clean_pseudonyms(self) -> bool:
        return self.cleaned_data["pseudonyms"] is not False


class OptionsForm(PseudonymsForm):
    include_unreviewed = forms.BooleanField(required=False)
    seed = forms.IntegerField(required=False, min_value=0)
    split = SharesField(required=False)

    def options(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        chosen["shares"] = chosen.pop("split")
        return chosen | {"seed": chosen["seed"] or 0}


def wants_pseudonyms(query: Any) -> bool:
    form = PseudonymsForm(query)
    return not form.is_valid() or form.cleaned_data["pseudonyms"]


def export(campaign: Campaign, name: str, format: str, query: Any) -> StreamingHttpResponse:
    table = kinds.of(campaign).tables(campaign).get(name)
    if table is None or format not in table.formats:
        raise Http404(f"The campaign has no table {name!r} as {format}.")
    form = OptionsForm(query)
    for field, errors in form.errors.items():
        raise Refusal(f"{field}: {errors[0]!s}")
    chunks = table.chunks(campaign, format, max_sheet_rows=MAX_SHEET_ROWS, **form.options())
    return streamed(f"{campaign.slug}-{name}.{format}", chunks)


def attachment(filename: str, text: str) -> HttpResponse:
    return HttpResponse(text, headers=_headers(filename))


def streamed(filename: str, chunks: Iterator[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, headers=_headers(filename))


def _headers(filename: str) -> dict[str, Any]:
    return {
        "Content-Type": CONTENT_TYPES[filename.rpartition(".")[2]],
        "Content-Disposition": content_disposition_header(True, filename),
    }
