"""What a model has lately written, so that a lead can see whether it translates at all."""

from dataclasses import dataclass

from annotation.kinds.translation import machine_translation
from annotation.kinds.translation.checks import WORD
from annotation.models import TranslationSetup

CHATS_READ, BOXES_SHOWN = 8, 5
MIN_WORDS = 30
MAX_COPIED_SHARE = 0.8


@dataclass(frozen=True)
class Sample:
    pairs: list[tuple[str, str]]  # each box's English and its translation, newest chat first

    @property
    def shown(self) -> list[tuple[str, str]]:
        return self.pairs[:BOXES_SHOWN]

    @property
    def is_mostly_english(self) -> bool:
        """Whether nearly every word of the translations is copied from their English."""
        copied = []
        for source, text in self.pairs:
            english = set(WORD.findall(source.casefold()))
            copied += [word in english for word in WORD.findall(text.casefold())]
        return len(copied) >= MIN_WORDS and sum(copied) / len(copied) > MAX_COPIED_SHARE


def latest(setup: TranslationSetup) -> Sample:
    own = machine_translation.written_by(setup.draft_model).filter(task__campaign=setup.campaign_id)
    chats = own.reverse().values_list("task__translation_source__boxes", "texts")[:CHATS_READ]
    return Sample(
        [
            (box["text"], text)
            for boxes, texts in chats
            for box, text in zip(boxes, texts, strict=True)
            if box["text"]
        ]
    )
