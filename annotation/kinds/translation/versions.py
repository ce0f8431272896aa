"""Write and read the versions of translations. `texts` are the turns, and then the summary."""

import hashlib
from collections.abc import Iterator, Sequence

from django.dispatch import Signal

from annotation.kinds.translation import checks
from annotation.models import Member, Revision, Segment, Task, Translation, Version
from corpora.errors import Refusal

# Sent with `campaign`, inside the transaction, when its translations, their statuses, the people
# who count or its setup have changed.
translations_changed = Signal()


def source_key(source: str) -> str:
    plain = " ".join(source.casefold().split())
    return hashlib.blake2b(plain.encode(), digest_size=16).hexdigest()


def one_line(text: str) -> str:
    """A turn is one line in every export."""
    return " ".join(text.split())


def findings(task: Task, texts: Sequence[str]) -> list[checks.Finding]:
    pairs = zip(task.translation_source.boxes, texts, strict=True)
    language = task.campaign.language
    return checks.run([checks.Box(box["text"], text, box["keep"], language) for box, text in pairs])


def checked(task: Task, texts: Sequence[str], before: Sequence[str] = ()) -> list[str]:
    """The texts as stored. A blocking check refuses them, unless that box is as `before`."""
    turns = len(task.translation_source.boxes) - 1
    if len(texts) - 1 != turns:
        raise Refusal(f"This chat has {turns} turns, and the translation has {len(texts) - 1}.")
    texts = [one_line(text) for text in texts]
    causes = []
    for finding in findings(task, texts):
        at = finding.position or 0
        if finding.blocks and not (before and one_line(before[at]) == texts[at]):
            causes.append(f"{'Summary' if at == turns else f'Turn {at + 1}'}: {finding.message}")
    if causes:
        raise Refusal(" ".join(causes))
    return texts


def add(
    translation: Translation,
    texts: Sequence[str],
    *,
    author: Member,
    revision: Revision | None = None,
    suggestions: Sequence[str] = (),
) -> Version:
    """Make these texts the current version. The caller holds the task's lock."""
    translation.version_number += 1
    translation.save()
    version = translation.versions.create(
        number=translation.version_number, author=author, revision=revision
    )
    sources = [box["text"] for box in translation.task.translation_source.boxes]
    Segment.objects.bulk_create(segments(version, sources, texts, suggestions))
    return version


def segments(
    version: Version, sources: Sequence[str], texts: Sequence[str], suggestions: Sequence[str] = ()
) -> Iterator[Segment]:
    for position, (source, text) in enumerate(zip(sources, texts, strict=True)):
        yield Segment(
            version=version,
            position=position,
            text=text,
            source_key=source_key(source),
            suggestion=suggestions[position] if suggestions else "",
        )


def current_segments(translation: Translation) -> list[Segment]:
    current = Segment.objects.filter(
        version__translation=translation, version__number=translation.version_number
    )
    return list(current.order_by("position"))
