"""The pairs that a file of preferences adds to a campaign. They are staged in a hidden one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from annotation.engine import reseating, seats, staged_answers
from annotation.kinds.preference.pairs import Pair
from annotation.models import Campaign, Task
from corpora import batches
from corpora.staging import Staging
from generation.models import Candidate, CandidateSet

COPIED = ("pair", "extra_seats", "gold_use", "former_use", "source_version", "shows_translation")
_copied = attrgetter(*COPIED, "correction_id")


class NewPair(NamedTuple):
    """Its task and its first candidate go by one negative id until they are staged."""

    pair: Pair
    task: Task
    outputs: tuple[int, int]
    seats: int


@dataclass
class NewPairs:
    pairs: list[NewPair] = field(default_factory=list)
    staged: dict[int, tuple[int, int]] = field(default_factory=dict)  # those two ids

    @property
    def rows(self) -> float:
        return sum(map(_weight, self.pairs))

    def stage(
        self, staging: Staging, document_id: Callable[[int], int], output_id: Callable[[int], int]
    ) -> None:
        for chunk in batches.weighed(self.pairs, _weight):
            documents = [document_id(one.pair.document_id) for one in chunk]
            with staging.batch():
                hidden = staged_answers.hidden_campaign(staging)
                ready = CandidateSet(state=CandidateSet.State.READY)
                sets = batches.insert(ready, ["document"], [(pk,) for pk in documents])
                sides = (
                    (own, position, side.text, output_id(one.outputs[position]))
                    for one, own in zip(chunk, sets, strict=True)
                    for position, side in enumerate((one.pair.a, one.pair.b))
                )
                fields = ("candidate_set", "position", "text", "output")
                firsts = batches.insert(Candidate(), fields, sides)[::2]
                tasks = batches.insert(
                    Task(campaign=hidden),
                    ("document", "candidate_set", *COPIED, "correction"),
                    (
                        (document, own, *_copied(one.task))
                        for one, document, own in zip(chunk, documents, sets, strict=True)
                    ),
                )
                seats.add(hidden, zip(tasks, (one.seats for one in chunk), strict=True))
            for one, *ids in zip(chunk, tasks, firsts, strict=True):
                self.staged[one.pair.task] = ids[0], ids[1]

    def publish(self, campaign: Campaign, staging: Staging) -> None:
        hidden = staged_answers.hidden_campaign(staging)
        hidden.tasks.update(campaign=campaign)
        hidden.seats.update(campaign=campaign)
        reseating.take_in_older_tasks(campaign)
        seats.recount_tasks(campaign)


def _weight(new: NewPair) -> float:
    return 8 + 2 * new.seats + batches.weight_of(new.pair.a.text, new.pair.b.text)
