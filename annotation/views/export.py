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

from annotation import access, kinds
from annotation.stats import splits
from annotation.tables import MEDIA_TYPES, Folder, zipped


class OptionsForm(forms.Form):
    include_unreviewed = forms.BooleanField(required=False)
    pseudonyms = forms.BooleanField(required=False)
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
    table = kinds.of(campaign).tables.get(name)
    if table is None or format not in table.formats:
        raise Http404
    form = OptionsForm(request.GET)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), "text/plain; charset=utf-8")
    headers = download_headers(f"{slug}-{name}.{format}", MEDIA_TYPES[format])
    if isinstance(table, Folder):
        return HttpResponse(zipped(table.files(campaign, **form.options())), headers=headers)
    lines = table.lines(campaign, format, is_file=True, **form.options())
    return StreamingHttpResponse(lines, headers=headers)


def download_headers(filename: str, media_type: str) -> dict[str, Any]:
    disposition = content_disposition_header(True, filename)
    return {"Content-Type": media_type, "Content-Disposition": disposition}
