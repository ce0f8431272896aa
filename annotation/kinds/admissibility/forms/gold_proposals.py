"""The form on which a lead approves a gold proposal."""

from typing import Any

from django import forms

from annotation.kinds.admissibility import gold_proposals
from annotation.models import GoldProposal, Task
from corpora.formats.rows import MAX_TEXT_LENGTH
from generation.ml.selectors.corruptions import Kind


class ApprovalForm(forms.Form):
    is_sound = forms.BooleanField(required=False)
    use = forms.ChoiceField(label="Use it as", choices=Task.GoldUse, widget=forms.RadioSelect)

    def __init__(self, data: Any, proposal: GoldProposal) -> None:
        super().__init__(data, initial={"is_sound": proposal.is_vouched, "use": Task.GoldUse.QUIZ})
        self.questions = proposal.task.campaign.questions
        self.kinds = [kind for kind in Kind if kind in proposal.corruptions]
        for kind in self.kinds:
            self.fields[f"keep-{kind.name}"] = forms.BooleanField(required=False, initial=True)
            self.fields[f"text-{kind.name}"] = forms.CharField(
                required=False,
                initial=proposal.corruptions[kind],
                max_length=MAX_TEXT_LENGTH,
                widget=forms.Textarea({"rows": 2, "aria-label": f"Text of the {kind}"}),
            )

    def rows(self) -> list[tuple[Kind, str, forms.BoundField, forms.BoundField]]:
        labels = {question.field: question.label for question in self.questions}
        return [
            (
                kind,
                labels[gold_proposals.BREAKS[kind][0]],
                self[f"keep-{kind.name}"],
                self[f"text-{kind.name}"],
            )
            for kind in self.kinds
        ]

    def texts(self) -> dict[Kind, str]:
        given = self.cleaned_data
        texts = {kind: " ".join(given[f"text-{kind.name}"].split()) for kind in self.kinds}
        return {kind: text for kind, text in texts.items() if text and given[f"keep-{kind.name}"]}
