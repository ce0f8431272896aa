"""Find things by the names that people type, and say what exists when there is no such thing."""

from typing import TypeVar

from django.db.models import Model, QuerySet

from annotation.kinds.base import Kind
from annotation.models import Campaign, Judge, Member
from corpora.errors import Refusal
from corpora.models import Corpus
from generation.models import Run, System, Training

Found = TypeVar("Found", bound=Model)
MAX_SUGGESTIONS = 20


def corpus(slug: str) -> Corpus:
    return _find(Corpus.objects.all(), "corpus", "slug", slug)


def campaign(slug: str, kind: Kind | None = None) -> Campaign:
    known = Campaign.objects.filter(kind=kind.name) if kind else Campaign.objects.all()
    return _find(known, f"{kind.name} campaign" if kind else "campaign", "slug", slug)


def system(corpus: Corpus, name: str) -> System:
    return _find(corpus.systems.all(), "system", "name", name)


def judge(campaign: Campaign, name: str) -> Judge:
    return _find(campaign.judges.all(), "judge", "name", name)


def training(number: int) -> Training:
    return _find(Training.objects.all(), "training", "pk", number)


def run(number: int) -> Run:
    return _find(Run.objects.filter(corpus__is_staging=False), "run", "pk", number)


def member(campaign_slug: str, name: str) -> Member:
    return _find(campaign(campaign_slug).members.all(), "member", "person__username", name)


def _find(rows: QuerySet[Found], noun: str, field: str, value: object) -> Found:
    if found := rows.filter(**{field: value}).first():
        return found
    known = rows.order_by("-pk").values_list(field, flat=True)[:MAX_SUGGESTIONS]
    raise Refusal(f"there is no {noun} {value!r}; known: {', '.join(map(str, known)) or 'none'}")
