"""What people marked in one summary and wrote about it, as a lead reads it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from annotation.questions.types import Comment, Spans
from annotation.questions.votes import Judged


@dataclass(frozen=True)
class Stretch:
    """A piece of the summary inside which no span starts or ends."""

    text: str
    labels: list[str]
    people: int  # who marked it
    is_majority: bool


@dataclass(frozen=True)
class Remark:
    """One answer to one question."""

    question: str  # empty if the campaign has only one of this type
    spans: tuple[tuple[str, str], ...]  # each label, with the text that it marks
    comment: str = ""


def stretches(judged: Judged) -> list[Stretch]:
    text = judged.candidate.text
    marks = [
        (span["start"], span["end"], span["label"], vote.member_id)
        for question in judged.questions
        if isinstance(question, Spans)
        for vote in judged.votes
        for span in vote.answers[question.field]
    ]
    found = []
    for start, end in pairwise(sorted({0, len(text), *(at for one in marks for at in one[:2])})):
        over = [(label, who) for first, last, label, who in marks if first <= start < last]
        labels, people = sorted({label for label, _ in over}), len({who for _, who in over})
        found.append(Stretch(text[start:end], labels, people, 2 * people > len(judged.votes)))
    return found


def of(judged: Judged, names: Mapping[int, str]) -> list[tuple[list[str], Remark]]:
    """Each different answer, after the names of those who gave it."""
    text, found = judged.candidate.text, defaultdict(list)
    asked = [one for one in judged.questions if isinstance(one, Spans | Comment)]
    for question in asked:
        label = question.label if sum(type(one) is type(question) for one in asked) > 1 else ""
        for vote in judged.votes:
            name, given = names[vote.member_id], vote.answers[question.field]
            if isinstance(question, Spans):
                spans = tuple((one["label"], text[one["start"] : one["end"]]) for one in given)
                found[Remark(label, spans)].append(name)
            elif given:
                found[Remark(label, (), given)].append(name)
    return [(people, remark) for remark, people in found.items()]


def sides_seen(judged: Judged, names: Mapping[int, str]) -> list[str]:
    """For a pair, since a comment may speak of "the first" or "summary 1"."""
    writers = {name for people, _ in of(judged, names) for name in people}
    return [
        f"For {name}, summary 1 was {'A' if order[0] == judged.candidate.pk else 'B'}."
        for vote in judged.votes
        if (name := names[vote.member_id]) in writers
        and len(order := vote.metadata.shown_order) > 1
    ]
