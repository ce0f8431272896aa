from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.campaigns import add_ready_sets
        from annotation.kinds.rating import lineups
        from annotation.kinds.translation import analysis, preparation, versions
        from corpora.signals import chats_stored
        from generation.signals import sets_ready, systems_changed

        sets_ready.connect(add_ready_sets)
        systems_changed.connect(lineups.follow)
        chats_stored.connect(preparation.request_for_corpus)
        versions.translations_changed.connect(analysis.request_refresh)
