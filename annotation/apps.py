from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation import kinds

        for kind in kinds.every():
            kind.connect_signals()
