"""Label Studio's JSON export, as flat records: a document for each task, or a row for each vote."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from corpora.formats.rows import Columns, plain_heading

Flat = tuple[str, object]  # a place, and what should be a record

# What annotators were shown beside the source, so no reference unless there are candidates too.
JUDGED = ("summary", "headline", "prediction", "output", "hypothesis")
CANDIDATE = re.compile(r"candidate(s|_?\d+|_summary)?")


def is_export(records: Sequence[object]) -> bool:
    first = next(iter(records), None)
    return (
        isinstance(first, dict)
        and isinstance(first.get("data"), dict)
        and ("annotations" in first or first.keys() <= {"id", "data", "predictions", "meta"})
    )


def flattened(tasks: Sequence[Any], columns: Columns) -> Iterator[Flat]:
    documents = [_document(task, columns) for task in tasks]
    _give_ids(tasks, documents)
    for number, (task, document) in enumerate(zip(tasks, documents, strict=True), start=1):
        place = f"task {number}"
        if not document:
            yield place, None
            continue
        if "annotator" not in columns.required:
            yield place, document
            continue
        for annotation in _objects(task.get("annotations")):
            if not annotation.get("was_cancelled"):  # that is a skip
                yield from ((place, vote) for vote in _votes(annotation, document))


def _give_ids(tasks: Sequence[Any], documents: Sequence[dict[str, Any]]) -> None:
    """Each task has its own annotators, so two with one id stay two documents.

    The older one keeps the id, so that a later export of the project renames nothing.
    """
    numbered = [
        (str(task.get("id", number)), document)
        for number, (task, document) in enumerate(zip(tasks, documents, strict=True), start=1)
        if document
    ]
    taken = set()
    for number, document in sorted(numbered, key=lambda pair: (len(pair[0]), pair[0])):
        key = (str(document.get("id")), str(document.get("system") or document.get("model")))
        if not document.get("id"):
            document["id"] = number
        elif key in taken:
            document["id"] = f"{document['id']}#{number}"
        taken.add(key)


def _document(task: object, columns: Columns) -> dict[str, Any]:
    if not (isinstance(task, dict) and isinstance(data := task.get("data"), dict)):
        return {}
    names = [plain_heading(name) for name in columns.as_read(tuple(data))]
    chosen = set(map(plain_heading, columns.renamed))
    if not any(map(CANDIDATE.fullmatch, names)):
        for heading in data:
            if plain_heading(heading) in set(JUDGED) - chosen:
                return {"candidate" if name == heading else name: v for name, v in data.items()}
    return dict(data)


def _votes(annotation: dict[str, Any], document: dict[str, Any]) -> Iterator[dict[str, object]]:
    who = annotation.get("completed_by")
    for result in _objects(annotation.get("result")):
        if (label := _label(result.get("value"))) is None:
            continue
        question, shown = str(result.get("from_name", "")), str(result.get("to_name", ""))
        vote = {
            "item": document["id"],
            "document": document["id"],
            "text": document.get("candidate"),
            "system": document.get("system") or document.get("model"),
            "annotator": (who.get("email") or who.get("id")) if isinstance(who, dict) else who,
            "label": label,
            "answering_seconds": annotation.get("lead_time"),
            "submitted_at": annotation.get("created_at"),
        }
        # Several candidates on one screen, as content_2 about candidate_2.
        if shown in document and (numbered := re.fullmatch(r".*?(\d+)", shown)):
            question = question.removesuffix(numbered[1]).rstrip("_-") or question
            vote |= {"item": f"{document['id']}/{shown}", "text": document[shown]}
        yield vote | {"criterion": question}


def _label(value: object) -> object:
    """None for free text and for marked spans, which are not votes."""
    if not isinstance(value, dict):
        return None
    if isinstance(choices := value.get("choices"), list):
        return " + ".join(sorted(map(str, choices)))
    return value.get("rating", value.get("number"))


def _objects(listed: object) -> list[dict[str, Any]]:
    return [one for one in listed if isinstance(one, dict)] if isinstance(listed, list) else []
