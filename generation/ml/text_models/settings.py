"""A text model's settings. Free of torch, so that checking a request is instant."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from generation.ml.options import ModelError
from generation.ml.text_models.languages import HINGLISH, Mixed, are_same

DEFAULT_SUMMARISER = "google/flan-t5-base"
DEFAULT_BASE = "google/flan-t5-small"
TEXT_MODEL_KINDS = ("summarizer", "translator")  # as kinds of training
TRAINED_TASKS_FILE = "writer.json"

MULTI_VIEW_BASE = "facebook/bart-base"
SENTENCE_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SEGMENTER_FOLDER = "segmenter"  # a model's folder has one if the model is multi-view
# For "topic" and "stage", a number for each line of a chat. A block is a run of equal numbers.
Views = dict[str, list[int]]

# A task is a direction of summarising or of translating.
DIRECTIONS = ("e2e", "h2e", "h2h")
TO_HINGLISH, TO_ENGLISH = "to_hinglish", "to_english"
READS_HINGLISH = ("h2e", "h2h", TO_ENGLISH)
WRITES_HINGLISH = ("h2h", TO_HINGLISH)


@dataclass(frozen=True)
class Decoding:
    """Prompt, limits and search. None means the model's own setting, or else the default."""

    beam: int | None = None
    max_new_tokens: int | None = None
    # Of the whole input, prompt included.
    max_source_tokens: int | None = None
    # The text takes the place of {text}. Without that, it follows the prompt.
    prompt: str | None = None
    # Codes such as en_XX, for models that have them.
    source_language: str | None = None
    target_language: str | None = None
    # What is mixed with English in place of Hindi.
    language: Mixed | None = None

    @property
    def mixed_with(self) -> Mixed:
        return self.language or HINGLISH

    def fits(self, trained: "Decoding") -> bool:
        """Whether a model with those settings was trained on the language that this asks for."""
        return not self.language or are_same(self.language, trained.mixed_with)

    def over(self, fallback: "Decoding") -> "Decoding":
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return replace(fallback, **given)


@dataclass(frozen=True)
class Tuning:
    epochs: int = 3
    batch_size: int = 8
    learning_rate: float | None = None  # by default, what suits the architecture
    seed: int = 0
    label_smoothing: float | None = None  # by default none, or the paper's for multi-view
    sentence_encoder: str | None = None  # naming one makes the model multi-view


@dataclass(frozen=True)
class TrainedTasks:
    """The tasks that Panch trained a model for, each with the settings of its inputs."""

    direction: str | None = None
    tasks: dict[str, Decoding] = field(default_factory=dict)

    @classmethod
    def read(cls, file: Path) -> "TrainedTasks":
        try:
            saved = json.loads(file.read_text())
            tasks = {task: Decoding(**fields) for task, fields in saved["tasks"].items()}
            return cls(saved["direction"], tasks)
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise ModelError(f"{file} is not as `panch train` wrote it: {error}") from error

    def completing(self, task: str, asked: Decoding) -> Decoding:
        """`asked`, over the task's own settings, less those that name another language."""
        trained = self.tasks.get(task, Decoding())
        if not asked.fits(trained):
            trained = replace(trained, prompt=None, source_language=None, target_language=None)
        return asked.over(trained)

    def save(self, folder: Path) -> None:
        (folder / TRAINED_TASKS_FILE).write_text(json.dumps(asdict(self), indent=2) + "\n")


def trained_direction(model: str) -> str | None:
    """None unless the model is a folder that Panch trained to summarise."""
    file = Path(model) / TRAINED_TASKS_FILE
    return TrainedTasks.read(file).direction if file.is_file() else None


def translates_into(model: str, language: Mixed) -> bool:
    """False only for a folder that Panch trained to translate into another language."""
    with suppress(ModelError, KeyError):  # a broken folder is named when it is loaded
        trained = TrainedTasks.read(Path(model) / TRAINED_TASKS_FILE).tasks[TO_HINGLISH]
        return not model or Decoding(language=language).fits(trained)
    return True
