"""A rating campaign's tasks: a seeded sample of documents, each with every system's summary.

Until anyone has worked on a task, the tasks follow the corpus's systems and the lead's choices.
After that the systems are fixed, so that all are rated on the same documents by the same people.
"""

import hashlib
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Q

from annotation import audit
from annotation.engine import seats
from annotation.errors import Conflict
from annotation.models import Campaign, Person, RatingSetup, Task
from corpora.errors import Refusal
from corpora.models import Corpus
from generation.models import Candidate, CandidateSet, Output, System

MAX_SAMPLE = 10_000
MAX_SEED = 2**32
BATCH = 500


def has_begun(campaign: Campaign) -> bool:
    worked_on = Q(assignments__isnull=False) | Q(adjudications__isnull=False)
    return campaign.tasks.filter(worked_on | Q(gold_answers__isnull=False)).exists()


def wanted(setup: RatingSetup) -> list[System]:
    everyone = setup.campaign.corpus.systems
    return list(setup.chosen.order_by("pk") or everyone.order_by("pk"))


def obstacle(campaign: Campaign) -> str:
    """Why it has no tasks, if it has none."""
    if campaign.tasks.exists():
        return ""
    if not (systems := wanted(setup := RatingSetup.objects.get(campaign=campaign))):
        return "there are no systems to rate yet"
    if unfinished := [system.name for system in systems if not system.is_finished]:
        return f"it waits for {', '.join(unfinished)} to finish"
    also = ", and a Hinglish translation" if setup.shown == RatingSetup.Shown.HINGLISH else ""
    return f"no {campaign.material.noun} has a summary from every one of its systems{also}"


def describe(campaign: Campaign) -> str:
    names = System.objects.filter(rating_setups__campaign=campaign).order_by("pk")
    systems = ", ".join(system.name for system in names)
    count = campaign.study_tasks.count()
    documents = f"{campaign.material.counted(count)} {'is' if count == 1 else 'are'}"
    said = f"{documents} up for rating, with the summaries of {systems}"
    return f"{said}; {cause}" if (cause := shortfall(campaign)) else said


def shortfall(campaign: Campaign) -> str:
    """Which systems keep documents out of the sample, if any do."""
    rated = System.objects.filter(pk__in=campaign.rating_setup.systems.all()).order_by("pk")
    sizes = dict(rated.values_list("name").annotate(Count("outputs")))
    plural = campaign.material.plural
    return uneven(sizes, f"only {plural} that every system summarised are drawn", plural)


def uneven(sizes: Mapping[str, int], consequence: str, plural: str) -> str:
    most = max(sizes.values(), default=0)
    short = [f"{name} has {size:,}" for name, size in sizes.items() if size < most]
    return f"of {most:,} {plural}, {', '.join(short)}, and {consequence}" if short else ""


@transaction.atomic
def change(
    campaign: Campaign,
    *,
    chosen: Sequence[System] | None = None,
    by: Person | None = None,
    **settings: Any,
) -> None:
    """`settings` are fields of RatingSetup. What is left out stays."""
    campaign.corpus.lock()
    seats.lock_all_tasks(campaign)
    if settings.get("shown") and not campaign.material.is_chat:
        raise Refusal(f"only chats can be shown in two languages, not {campaign.material.plural}")
    setup = RatingSetup.objects.get(campaign=campaign)
    changed = {name: value for name, value in settings.items() if getattr(setup, name) != value}
    is_new_choice = chosen is not None and set(chosen) != set(setup.chosen.all())
    if not (changed or is_new_choice):
        return
    if campaign.is_over:
        raise Conflict("the results of a closed campaign stay as they are; reopen it first")
    shrinks = changed.get("sample_size", MAX_SAMPLE) < setup.sample_size
    if (is_new_choice or shrinks or changed.keys() - {"sample_size"}) and has_begun(campaign):
        raise Conflict("work on the tasks has begun, so all that can change is a larger sample")
    RatingSetup.objects.filter(pk=setup.pk).update(**changed)
    said = [f"{name.replace('_', ' ')}: {value or 'default'}" for name, value in changed.items()]
    if chosen is not None and is_new_choice:
        setup.chosen.set(chosen)
        said.append(f"systems: {', '.join(system.name for system in chosen) or 'all'}")
    refresh(campaign)
    audit.record("Changed what is rated", by=by, campaign=campaign, detail="; ".join(said))


def follow(corpus: Corpus, leaving: System | None = None, **_: object) -> None:
    """Receives `systems_changed`."""
    for campaign in corpus.campaigns.filter(kind="rating").order_by("pk"):
        refresh(campaign, leaving=leaving)


def refresh(campaign: Campaign, *, leaving: System | None = None) -> None:
    """The caller holds the corpus's lock."""
    setup = RatingSetup.objects.get(campaign=campaign)
    seats.lock_all_tasks(campaign)
    systems = list(setup.systems.order_by("pk"))
    if has_begun(campaign):
        if leaving in systems:
            raise Refusal(f"people have begun to rate that system, in the campaign {campaign.slug}")
        if not campaign.is_over:
            is_translated = campaign.tasks.filter(shows_translation=True).exists()
            _add_tasks(setup, systems, _sample(setup, systems, is_translated), is_translated)
        return
    if leaving and list(setup.chosen.all()) == [leaving] and campaign.corpus.systems.count() > 1:
        raise Refusal(
            f"it is the only system ticked for rating in the campaign {campaign.slug}, and with "
            "none ticked all the others would be rated; change what is rated first"
        )
    if leaving:
        setup.chosen.remove(leaving)
    due = [system for system in wanted(setup) if system != leaving]
    due = due if all(system.is_finished for system in due) else []
    is_translated = _shows_translation(setup, due)
    sample = _sample(setup, due, is_translated)[: setup.sample_size]
    made = set(campaign.tasks.values_list("document", "shows_translation"))
    if due != systems or made != {(pk, is_translated) for pk in sample}:
        _withdraw_tasks(campaign)
        setup.systems.set(due)
        _add_tasks(setup, due, sample, is_translated)


def _shows_translation(setup: RatingSetup, systems: Sequence[System]) -> bool:
    if setup.shown:
        return setup.shown == RatingSetup.Shown.HINGLISH
    is_there = setup.campaign.corpus.documents.filter(has_translation=True).exists()
    return is_there and all(system.reads_hinglish for system in systems)


def _sample(setup: RatingSetup, systems: Sequence[System], is_translated: bool) -> list[int]:
    """The documents that every system summarised, in the order in which the seed draws them.

    A document's place rests on its id alone, so a larger sample holds the smaller, on any site.
    """
    outputs = Output.objects.filter(system__in=systems)
    if is_translated:
        outputs = outputs.filter(document__has_translation=True)
    counted = outputs.values_list("document", "document__external_id").annotate(count=Count("pk"))
    draws = [
        (hashlib.sha256(f"{setup.seed} {external_id}".encode()).digest(), pk)
        for pk, external_id, _ in counted.filter(count=len(systems))
    ]
    return [pk for _, pk in sorted(draws)]


def _add_tasks(
    setup: RatingSetup, systems: Sequence[System], sample: Sequence[int], is_translated: bool
) -> None:
    campaign = setup.campaign
    covered = set(campaign.tasks.values_list("document", flat=True))
    drawn = [pk for pk in sample if pk not in covered][: setup.sample_size - len(covered)]
    for start in range(0, len(drawn), BATCH):
        batch = drawn[start : start + BATCH]
        outputs = defaultdict(list)
        for output in Output.objects.filter(system__in=systems, document__in=batch):
            outputs[output.document_id].append(output)
        sets = CandidateSet.objects.bulk_create(
            CandidateSet(document_id=pk, state=CandidateSet.State.READY) for pk in batch
        )
        # Shuffled, or the candidates' ids would tell annotators which system wrote each.
        candidates = (
            Candidate(candidate_set=one, position=position, text=output.text, output=output)
            for one in sets
            for position, output in enumerate(random.sample(outputs[one.document_id], len(systems)))
        )
        Candidate.objects.bulk_create(candidates, batch_size=1000)
        tasks = [
            Task(
                campaign=campaign,
                document_id=one.document_id,
                candidate_set=one,
                shows_translation=is_translated,
            )
            for one in sets
        ]
        seats.add_tasks(campaign, tasks)


def _withdraw_tasks(campaign: Campaign) -> None:
    set_ids = list(campaign.tasks.values_list("candidate_set", flat=True))
    seats.withdraw_tasks(campaign)
    Candidate.objects.filter(candidate_set__in=set_ids).delete()
    CandidateSet.objects.filter(pk__in=set_ids).delete()
