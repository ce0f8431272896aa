"""What a lead decides about a release."""

from dataclasses import dataclass
from typing import Any

from django import forms

from annotation.exports.downloads import SharesField
from annotation.stats import splits

# The Hugging Face Hub's own identifiers.
LICENSES = {
    "cc-by-4.0": "CC BY 4.0",
    "cc-by-sa-4.0": "CC BY-SA 4.0",
    "cc-by-nc-4.0": "CC BY-NC 4.0",
    "cc-by-nc-sa-4.0": "CC BY-NC-SA 4.0",
    "cc-by-nc-nd-4.0": "CC BY-NC-ND 4.0",
    "cc0-1.0": "CC0 1.0",
    "odc-by": "ODC-By 1.0",
    "apache-2.0": "Apache 2.0",
    "mit": "MIT",
    "other": "Other, as the description says",
}
MAX_TITLE_LENGTH = 100
MAX_DESCRIPTION_LENGTH = 10_000


@dataclass(frozen=True)
class Choices:
    title: str = ""
    ids_only: bool = False
    license: str = ""
    description: str = ""  # Markdown
    seed: int = 0
    shares: splits.Shares = splits.DEFAULT_SHARES


class ReleaseForm(forms.Form):
    name = forms.RegexField(
        r"\A[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?\Z",
        max_length=40,
        strip=True,
        help_text="Public. Such as v1.0. It is never given to other data, even after a deletion.",
        error_messages={"invalid": "Use letters and digits, with dots or dashes between them."},
    )
    title = forms.CharField(
        required=False,
        max_length=MAX_TITLE_LENGTH,
        help_text="Public. It heads the data set card and names the zip. By default, the kind of "
        "data. The campaign’s own title is not published.",
    )
    description = forms.CharField(
        required=False,
        max_length=MAX_DESCRIPTION_LENGTH,
        widget=forms.Textarea({"rows": 4}),
        help_text="Public. Markdown for the data set card: where the sources are from, whom to "
        "credit, and why anyone was excluded.",
    )
    license = forms.ChoiceField(
        required=False,
        label="Licence",
        help_text="For the card.",
        choices=[("", "Not stated"), *LICENSES.items()],
    )
    ids_only = forms.BooleanField(
        required=False,
        label="Ids only",
        help_text="Leave out the sources and their reference summaries, if you may not pass them "
        "on, as with Gigaword and SAMSum.",
    )
    split = SharesField(
        required=False,
        label="Train/validation/test",
        initial="/".join(map(str, splits.DEFAULT_SHARES)),
        help_text="Shares of the documents; the default is GupShup’s. A document stays in its "
        "split in later releases.",
    )
    seed = forms.IntegerField(
        required=False,
        label="Seed of the split",
        help_text="Another seed draws other splits.",
        initial=0,
        min_value=0,
        max_value=2**53,
    )

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)

    def choices(self) -> Choices:
        given = self.cleaned_data
        return Choices(
            title=" ".join(given["title"].split()),
            ids_only=given["ids_only"],
            license=given["license"],
            description=given["description"].replace("\r\n", "\n"),
            seed=given["seed"] or 0,
            shares=given["split"],
        )
