"""Prometheus metrics. All but the requests' come from the database, so any host gives the same."""

import os
from collections.abc import Iterator, Mapping

from django.utils import timezone
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from annotation.models import Campaign
from annotation.monitoring import progress, work
from generation.models import Heartbeat
from generation.queue import broker, failures, heartbeats
from panch.observing import requests

OF_CAMPAIGNS = {
    "tasks": "Tasks, gold aside.",
    "finished_tasks": "Tasks that have all their answers.",
    "answers": "Answers that count.",
    "missing_answers": "Answers that are still needed.",
}


class Site(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        each = progress.of_each(list(Campaign.objects.exclude(state=Campaign.State.ARCHIVED)))
        for name, meaning in OF_CAMPAIGNS.items():
            values = {one.campaign.slug: getattr(one, name) for one in each}
            yield _by("campaign", name, meaning, values)

        beats, now = list(heartbeats.known()), timezone.now()
        queues = work.queues([one for one in beats if one.role == Heartbeat.Role.WORKER])
        waits = {q.name: (now - (q.waiting_since or now)).total_seconds() for q in queues}
        yield _by("queue", "workers", "Live workers.", {q.name: q.workers for q in queues})
        yield _by("queue", "jobs_waiting", "Queued jobs.", {q.name: q.waiting for q in queues})
        yield _by("queue", "jobs_running", "Running jobs.", {q.name: q.running for q in queues})
        yield _by("queue", "longest_wait_seconds", "How long the oldest job has waited.", waits)

        is_swept = any(one.role == Heartbeat.Role.SWEEPER and not one.is_lost for one in beats)
        failed = failures.outstanding().count()
        yield GaugeMetricFamily("panch_jobs_failed", "Jobs that need an admin.", failed)
        yield GaugeMetricFamily("panch_sweeper_up", "Whether the sweeper is alive.", is_swept)
        yield GaugeMetricFamily("panch_broker_up", "Whether it answers.", broker.is_reachable())


def exposition() -> bytes:
    registry = CollectorRegistry(auto_describe=False)
    registry.register(Site())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # as under gunicorn, to add its processes up
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(requests.OWN_PROCESS)
    return generate_latest(registry)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"panch_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
