from typing import Any

from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.engine.seats import seats_changed
        from annotation.kinds.rating import setup
        from annotation.kinds.translation import analysis, preparation, versions
        from annotation.setup.campaigns import add_ready_sets
        from corpora.signals import chats_stored
        from generation.signals import sets_ready, systems_changed

        seats_changed.connect(_tell_kind)
        sets_ready.connect(add_ready_sets)
        systems_changed.connect(setup.follow)
        chats_stored.connect(preparation.request_for_corpus)
        versions.translations_changed.connect(analysis.request_refresh)


def _tell_kind(campaign: Any, **signal: object) -> None:
    from annotation import kinds

    kinds.of(campaign).seats_changed(campaign)
