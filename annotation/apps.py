from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.campaigns import add_ready_sets
        from generation.signals import sets_ready

        sets_ready.connect(add_ready_sets)
