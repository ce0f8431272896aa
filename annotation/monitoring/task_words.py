"""How many words a task puts before a person. A word is anything between spaces."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from annotation import kinds
from annotation.models import Campaign, Task
from annotation.questions import equal_texts


def words_by_task(campaign: Campaign, tasks: QuerySet[Task]) -> Counter[int]:
    read = _to_translate if kinds.of(campaign).makes_translations else _to_judge
    words = Counter[int]()
    for task, text in read(tasks):
        words[task] += len((text or "").split())
    return words


def _to_translate(tasks: QuerySet[Task]) -> Iterator[tuple[int, str]]:
    for task, boxes in tasks.values_list("pk", "translation_source__boxes").iterator():
        yield from ((task, box["text"]) for box in boxes)


def _to_judge(tasks: QuerySet[Task]) -> Iterator[tuple[int, str | None]]:
    """The source without its speakers' names, and each different summary."""
    yield from (
        tasks.filter(document__utterances=None).values_list("pk", "document__source").iterator()
    )
    for is_translated, column in ((False, "text"), (True, "translation")):
        chats = tasks.filter(shows_translation=is_translated)
        yield from chats.values_list("pk", f"document__utterances__{column}").iterator()
    summaries = defaultdict[int, list[tuple[int, str]]](list)
    columns = ("candidate_set__candidates", "candidate_set__candidates__text")
    for task, pk, text in tasks.exclude(candidate_set=None).values_list("pk", *columns):
        summaries[task].append((pk, text))
    for task, own in summaries.items():
        shown = equal_texts.judged_as(own)
        yield from ((task, text) for pk, text in own if shown[pk] == pk)
