"""The choices that a lead makes about a file and about a new campaign."""

from typing import Any
from uuid import UUID

from django import forms
from django.utils.text import capfirst

from annotation import campaigns, kinds
from annotation.setup import generators
from annotation.setup.drafting import Plan
from annotation.setup.uploads import Contents
from generation.ml import options

KIND_LABELS = {
    "admissibility": "Admissibility: people judge candidate summaries of each source",
    "translation": "Translation: people translate each chat into Hinglish",
}
OWN = "own"


class ReadingForm(forms.Form):
    format = forms.ChoiceField(
        required=False,
        choices=[
            ("", "By the file’s ending"),
            ("text", "Plain text, one source a line"),
            ("csv", "A table with a header (CSV or TSV)"),
            ("json", "JSON"),
            ("jsonl", "JSON Lines"),
        ],
    )
    encoding = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Detect it"),
            ("utf-8", "UTF-8"),
            ("utf-16", "UTF-16"),
            ("utf-32", "UTF-32"),
            ("cp1252", "Western European (Windows)"),
            ("latin-1", "Western European (Latin-1)"),
            ("mac-roman", "Western European (Mac)"),
            ("cp1250", "Central European (Windows)"),
            ("cp1251", "Cyrillic (Windows)"),
            ("cp1256", "Arabic (Windows)"),
            ("gb18030", "Chinese (GB 18030)"),
            ("shift_jis", "Japanese (Shift JIS)"),
        ],
    )


class GeneratorForm(forms.Form):
    generator = forms.ChoiceField(label="Candidates come from", widget=forms.RadioSelect)
    lengths = forms.CharField(
        required=False,
        initial=options.PAPER_LENGTHS,
        help_text="One candidate for each length, in tokens with the full stop: 7-16 or 7,10,13.",
    )
    beam = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=options.MAX_BEAM,
        help_text="A wider beam searches more, and takes longer in step. Left empty, it is "
        "{cpu} on a CPU and {cuda} on a GPU.".format(**options.DEFAULT_BEAMS),
    )

    def __init__(self, data: Any = None, *, own_label: str = "", **more: Any) -> None:
        """`own_label` offers the candidates that are there already, as the first choice."""
        super().__init__(data, label_suffix="", **more)
        self.offered = generators.offered()
        choices = [(name, offer.label) for name, offer in self.offered.items()]
        _offer(self.fields["generator"], [(OWN, own_label), *choices] if own_label else choices)

    def clean(self) -> None:
        model = self.cleaned_data.pop("generator", OWN)
        self.cleaned_data["generator"] = None
        if model == OWN:
            self.errors.pop("beam", None)  # the field is hidden, and of no account
            return
        try:
            lengths = options.parse_lengths(self.cleaned_data.get("lengths", ""))
        except ValueError as error:
            self.add_error("lengths", f"{capfirst(str(error))}.")
            return
        self.cleaned_data["generator"] = generators.Generator(
            self.offered[model].model, lengths, self.cleaned_data.get("beam")
        )


class CampaignForm(GeneratorForm):
    title = forms.CharField(max_length=campaigns.MAX_TITLE_LENGTH)
    kind = forms.ChoiceField(
        label="Task",
        widget=forms.RadioSelect,
        help_text="A file of sentences is judged, and a file of chats is translated.",
    )

    field_order = ["title", "kind", "generator", "lengths", "beam"]

    def __init__(self, data: Any = None, *, contents: Contents) -> None:
        own_label = "The file’s own candidates" if contents.with_candidates else ""
        kind = "translation" if contents.has_chats else "admissibility"
        rules = kinds.KINDS[kind]
        title = contents.file.path.name.partition(".")[0][: campaigns.MAX_TITLE_LENGTH]
        initial = {"title": title, "overlap": rules.default_overlap}
        super().__init__(data, own_label=own_label, initial=initial)
        _offer(self.fields["kind"], [(kind, KIND_LABELS[kind])])
        self.fields["overlap"] = overlap_field(rules.max_overlap)
        if not rules.questions:
            for name in GeneratorForm.base_fields:
                del self.fields[name]

    def plan(self, key: UUID) -> Plan:
        chosen = {n: self.cleaned_data[n] for n in ("title", "kind", "overlap", "generator")}
        return Plan(key, **chosen)


def overlap_field(highest: int) -> forms.IntegerField:
    return forms.IntegerField(
        label="Annotators per task",
        min_value=1,
        max_value=highest,
        help_text=f"How many different people answer each task, from 1 to {highest}.",
    )


def _offer(field: Any, choices: list[tuple[str, str]]) -> None:
    field.choices, field.initial = choices, choices[0][0]
