"""The jobs that all kinds share. `CELERY_IMPORTS` in the settings names this module."""

from annotation import kinds
from annotation.engine.reseating import RESIZING
from annotation.imports import storing, uploads
from annotation.judges import standing
from annotation.kinds.questionnaire.candidate_tasks import ADDING
from annotation.kinds.systems.setup import DRAWING
from annotation.releases import making
from generation.queue.registry import lazy, register

register(uploads.JOB, uploads.work, "Import upload")
register(storing.JOB, storing.clear, "Store an import, or delete what it left")
register(making.JOB, making.work, "Make release")
register(standing.JOB, lazy("annotation.judges.worker.work"), "Asking model judge {subject}")
register(ADDING.job, ADDING.work, "Making the tasks of {campaign}")
register(DRAWING.job, DRAWING.work, "Drawing the sample of {campaign}")
register(RESIZING.job, RESIZING.work, "Changing the annotators per task of {campaign}")
kinds.modules("tasks")  # importing a kind's module registers its jobs
