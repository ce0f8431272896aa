"""How many words a task puts before a person. A word is anything between spaces."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from annotation import kinds
from annotation.models import Campaign, Task
from annotation.questions import equal_texts

Texts = Iterator[tuple[int, str | None]]  # each with its task


def words_by_task(campaign: Campaign, tasks: QuerySet[Task]) -> dict[tuple[int, int], int]:
    """By task and version of its source, so that a correction never changes earlier pay."""
    read = _to_translate if kinds.of(campaign).makes_translations else _to_judge
    summaries = _count(_summaries(tasks))
    words = {(task, 1): own + summaries[task] for task, own in _count(read(tasks)).items()}
    versions = campaign.source_versions.filter(document__tasks__in=tasks)
    columns = ("document__tasks", "number", "source", "turns", "summary")
    for task, number, source, turns, summary in versions.values_list(*columns).iterator():
        texts = [text for _, text in turns] or [source]
        words[task, number] = sum(map(_words, [*texts, summary])) + summaries[task]
    return words


def _words(text: str | None) -> int:
    return len((text or "").split())


def _count(texts: Iterable[tuple[int, str | None]]) -> Counter[int]:
    words = Counter[int]()
    for task, text in texts:
        words[task] += _words(text)
    return words


def _to_translate(tasks: QuerySet[Task]) -> Texts:
    """The English as imported. A corrected task's boxes no longer have it."""
    corrected = []
    columns = ("pk", "translation_source__boxes", "correction", "document__summary")
    for task, boxes, correction, summary in tasks.values_list(*columns).iterator():
        if correction:
            corrected.append(task)
            # A chat may have gained its summary after it became a task, and then has no box for it.
            yield task, summary if boxes[-1]["text"] else ""
        else:
            yield from ((task, box["text"]) for box in boxes)
    yield from Task.objects.filter(pk__in=corrected).values_list("pk", "document__utterances__text")


def _to_judge(tasks: QuerySet[Task]) -> Texts:
    """The source as imported, without its speakers' names."""
    yield from (
        tasks.filter(document__utterances=None).values_list("pk", "document__source").iterator()
    )
    for is_translated, column in ((False, "text"), (True, "translation")):
        chats = tasks.filter(shows_translation=is_translated)
        yield from chats.values_list("pk", f"document__utterances__{column}").iterator()


def _summaries(tasks: QuerySet[Task]) -> Texts:
    """Each different one that is judged."""
    summaries = defaultdict[int, list[tuple[int, str]]](list)
    columns = ("candidate_set__candidates", "candidate_set__candidates__text")
    for task, pk, text in tasks.exclude(candidate_set=None).values_list("pk", *columns):
        summaries[task].append((pk, text))
    for task, own in summaries.items():
        shown = equal_texts.judged_as(own)
        yield from ((task, text) for pk, text in own if shown[pk] == pk)
