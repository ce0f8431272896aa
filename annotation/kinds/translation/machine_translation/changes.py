"""How far translators edited machine translations, as a normalised character edit distance.

"kal milte" to "kal milte hain" takes 5 edits, and the longer has 14 characters, so it is 5/14.
Characters rather than words, since respelling "nahi" as "nahin" is a small change.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.models import Assignment, Campaign
from annotation.models.translations import InitialText


@dataclass(frozen=True)
class Change:
    """Of one chat or of many. Boxes that are empty in both texts are left out."""

    edits: Sequence[Sequence[int]]  # as `InitialText.edits`

    @property
    def by_box(self) -> list[float | None]:
        return [distance / length if length else None for distance, length in self.edits]

    @property
    def boxes(self) -> int:
        return sum(length > 0 for _, length in self.edits)

    @property
    def unchanged_boxes(self) -> int:
        return self.by_box.count(0)

    @property
    def unchanged_share(self) -> float | None:
        return self.unchanged_boxes / self.boxes if self.boxes else None

    @property
    def distance(self) -> float | None:
        length = sum(length for _, length in self.edits)
        return sum(distance for distance, _ in self.edits) / length if length else None


def record(assignment: Assignment, texts: Sequence[str]) -> None:
    """Called for the translator's own submits, so a reviewer's edit is not counted as theirs."""
    own = InitialText.objects.filter(assignment=assignment).select_related("machine_translation")
    if (initial := own.first()) and initial.machine_translation:
        from rapidfuzz.distance import Levenshtein  # here, since most sites never need its memory

        initial.edits = [
            (Levenshtein.distance(machine, text), max(len(machine), len(text)))
            for machine, text in zip(initial.machine_translation.texts, texts, strict=True)
        ]
        initial.save(update_fields=["edits"])


def by_translator(campaign: Campaign) -> dict[int, tuple[int, Change]]:
    """By member: how many edited machine translations they submitted, and the total change."""
    submitted = InitialText.objects.filter(
        group=InitialText.Group.DRAFTED,
        assignment__member__campaign=campaign,
        assignment__state=Assignment.State.SUBMITTED,
    )
    chats = defaultdict(list)
    for member, edits in submitted.values_list("assignment__member", "edits"):
        chats[member].append(edits)
    return {
        member: (len(own), Change([box for edits in own for box in edits]))
        for member, own in chats.items()
    }
