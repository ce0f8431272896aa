from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBadRequest,
    StreamingHttpResponse,
)
from django.utils.http import content_disposition_header

from annotation import kinds
from annotation.accounts import access
from annotation.exports.tables import MEDIA_TYPES
from annotation.models import Campaign
from annotation.stats import splits
from annotation.views.acting import as_sentence
from corpora.errors import Refusal

# A workbook cannot be sent until it is whole, and this many rows fit a proxy's usual patience.
MAX_SHEET_ROWS = 75_000


class NamingForm(forms.Form):
    # A checkbox would read a missing value as false, and so give names that nobody asked for.
    pseudonyms = forms.NullBooleanField(
        required=False, widget=forms.TextInput, help_text="True by default. False gives names."
    )

    def clean_pseudonyms(self) -> bool:
        return self.cleaned_data["pseudonyms"] is not False


def wants_pseudonyms(query: Any) -> bool:
    form = NamingForm(query)
    return not form.is_valid() or form.cleaned_data["pseudonyms"]


class OptionsForm(NamingForm):
    include_unreviewed = forms.BooleanField(required=False)
    seed = forms.IntegerField(required=False, min_value=0)
    split = forms.CharField(required=False)

    def clean_split(self) -> splits.Shares:
        text = self.cleaned_data["split"]
        try:
            return splits.parse_shares(text) if text else splits.DEFAULT_SHARES
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error

    def options(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        chosen["shares"] = chosen.pop("split")
        return chosen | {"seed": chosen["seed"] or 0}


@login_required
def export(
    request: HttpRequest, slug: str, name: str, format: str
) -> HttpResponse | StreamingHttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    try:
        return download(campaign, name, format, request.GET)
    except Refusal as refusal:
        return HttpResponseBadRequest(as_sentence(refusal), "text/plain; charset=utf-8")


def download(campaign: Campaign, name: str, format: str, query: Any) -> StreamingHttpResponse:
    table = kinds.of(campaign).tables.get(name)
    if table is None or format not in table.formats:
        raise Http404(f"The campaign has no table {name!r} as {format}.")
    form = OptionsForm(query)
    for field, errors in form.errors.items():
        raise Refusal(f"{field}: {errors[0]!s}")
    chunks = table.chunks(campaign, format, max_sheet_rows=MAX_SHEET_ROWS, **form.options())
    headers = download_headers(f"{campaign.slug}-{name}.{format}", MEDIA_TYPES[format])
    return StreamingHttpResponse(chunks, headers=headers)


def download_headers(filename: str, media_type: str) -> dict[str, Any]:
    disposition = content_disposition_header(True, filename)
    return {"Content-Type": media_type, "Content-Disposition": disposition}
