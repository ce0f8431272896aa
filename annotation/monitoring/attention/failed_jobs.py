"""Background work for a campaign that failed, and that nobody has retried or removed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Exists, OuterRef, Q

from annotation import kinds
from annotation.accounts import access
from annotation.judges import standing
from annotation.models import Campaign, Member, Release, Task
from annotation.monitoring.attention.lines import Line, Topic, Watch, counted, path_to
from generation.models import READY, UNDER_WAY, CandidateSet, Job
from generation.queue import failures

ACTION = "See why and retry"
JUDGES = Watch((standing.JOB.name,), "judges", "A model judge stopped with an error.", "judges")


def lines(leads: Sequence[Member]) -> Iterator[Line]:
    if not leads:
        return
    campaigns = [lead.campaign for lead in leads]
    yield from _of_generation(campaigns)
    yield from _of_releases(campaigns)
    subjects = defaultdict(list)
    with_subject = failures.outstanding().exclude(subject=None)
    for task, subject in with_subject.values_list("task", "subject"):
        subjects[task].append(subject)
    if subjects:
        yield from _of_trainings(leads)
    watchers = defaultdict(list)
    for campaign in campaigns:
        for watch in (*kinds.of(campaign).watched_jobs, JUDGES):
            if watch.matters_when_over or not campaign.is_over:
                watchers[watch].append(campaign)
    for watch, watching in watchers.items():
        failed = [subject for task in watch.tasks for subject in subjects[task]]
        struck = Campaign.objects.filter(**{f"{watch.subject}__in": failed})
        ids = set(struck.values_list("pk", flat=True))
        for campaign in (one for one in watching if one.pk in ids):
            path = path_to(watch.page, campaign)
            yield Line(Topic.FAILED_JOB, campaign, watch.text, ACTION, path)


def _of_generation(campaigns: Sequence[Campaign]) -> Iterator[Line]:
    """Sources whose candidates failed, alone or with their job, and that still have no task."""
    generating = [c for c in campaigns if kinds.of(c).uses_generator and not c.is_over]
    if not generating:
        return
    failed_jobs = Job.objects.filter(state=Job.State.FAILED)
    with_job = CandidateSet.objects.filter(state=CandidateSet.State.PENDING, job__in=failed_jobs)
    alone = CandidateSet.objects.filter(state=CandidateSet.State.FAILED)
    runs = alone.values_list("run__corpus").union(with_job.values_list("run__corpus"))
    corpora = {corpus for (corpus,) in runs}
    for campaign in (one for one in generating if one.corpus_id in corpora):
        own = Q(run=campaign.run_id) if campaign.run_id else Q(run__corpus=campaign.corpus_id)
        usable = CandidateSet.objects.filter(own, READY | UNDER_WAY, document=OuterRef("document"))
        has_task = Exists(Task.objects.filter(campaign=campaign, document=OuterRef("document")))
        lacking = (
            sets.filter(own, ~has_task, ~Exists(usable))
            .exclude(document__in=campaign.withdrawn)
            .values("document")
            for sets in (alone, with_job)
        )
        if count := next(lacking).union(*lacking).count():
            text = f"Generation failed for {counted(count, 'source', 'sources')}."
            path = path_to("overview#making", campaign)
            yield Line(Topic.FAILED_JOB, campaign, text, ACTION, path, count)


def _of_releases(campaigns: Sequence[Campaign]) -> Iterator[Line]:
    by_id = {campaign.pk: campaign for campaign in campaigns}
    later = Release.objects.filter(campaign=OuterRef("campaign"), pk__gt=OuterRef("pk"))
    failed = Release.objects.filter(
        ~Exists(later), campaign__in=campaigns, made_at=None, job__state=Job.State.FAILED
    )
    for pk, name in failed.values_list("campaign", "name"):
        path = path_to("releases", by_id[pk])
        yield Line(Topic.FAILED_JOB, by_id[pk], f"The release {name} failed.", ACTION, path)


def _of_trainings(leads: Sequence[Member]) -> Iterator[Line]:
    """Only those whose models this person may see."""
    by_id = {lead.campaign_id: lead.campaign for lead in leads}
    failed = access.trained_models(leads[0].person_id).filter(
        campaign__in=list(by_id), training__job__state=Job.State.FAILED, training__deleted_at=None
    )
    for pk, name in failed.values_list("campaign", "name"):
        path = path_to("training", by_id[pk])
        yield Line(Topic.FAILED_JOB, by_id[pk], f"The training of {name} failed.", ACTION, path)
