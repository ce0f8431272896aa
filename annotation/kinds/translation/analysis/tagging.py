"""Tag a translation's tokens with their languages, store the tags, and read them back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from annotation.kinds.translation.analysis import corrections
from annotation.kinds.translation.analysis.word_tags import WordTags
from annotation.kinds.translation.current_texts import CurrentText
from annotation.models import ChatEntities, TagCorrection, Tagging, TranslationSetup, WordTag
from corpora.codemix import measures, taggers, tally
from corpora.codemix.languages import Language
from corpora.codemix.tags import Entity, Token


@dataclass(frozen=True)
class Tagged:
    current: CurrentText
    tagger: str
    used_ner: bool
    language: Language
    word_tags: WordTags
    uncorrected: list[list[Token]]  # by box, as are the two below

    @cached_property
    def corrections(self) -> list[dict[int, TagCorrection | WordTag]]:
        """A click on a word outranks the tag that the word has everywhere."""
        found: list[dict[int, TagCorrection | WordTag]] = []
        for at, tokens in enumerate(self.uncorrected):
            own = [one for one in self.current.corrections if one.position == at]
            clicked = corrections.placed(tokens, own, self.language)
            found.append({**self.word_tags.placed(tokens), **clicked})
        return found

    @cached_property
    def tokens(self) -> list[list[Token]]:
        return list(map(corrections.applied, self.uncorrected, self.corrections))

    def as_row(self) -> Tagging:
        boxes = zip(self.current.boxes, self.tokens, strict=True)
        turns = [tally.Turn(box.speaker, box.source, box.text, tokens) for box, tokens in boxes]
        c_u, tallies = measure(turns, self.language)
        return Tagging(
            translation_id=self.current.translation.pk,
            version_number=self.current.translation.version_number,
            correction_count=len(self.current.corrections) + self.word_tags.count,
            tagger=self.tagger,
            used_ner=self.used_ner,
            c_avg=fmean(c_u),
            c_u=c_u,
            turn_tally=tallies["turns"],
            summary_tally=tallies["summaries"],
            tokens=[
                [(t.start, t.end, t.language, t.entity) for t in ts] for ts in self.uncorrected
            ],
        )


def measure(
    boxes: Iterable[tally.Turn], language: Language
) -> tuple[list[float], dict[str, tally.Tally]]:
    """The C_u of each turn, and the tallies of the turns and of the summary, which comes last."""
    *turns, summary = boxes
    return [measures.c_u(turn.tokens) for turn in turns], {
        "turns": tally.of_conversation(turns, language),
        "summaries": tally.of_conversation([summary], language) if summary.text else {},
    }


def tag(chunk: Sequence[CurrentText], setup: TranslationSetup) -> list[Tagged]:
    """Tag afresh. The entity model is never run here; what it has found so far is used."""
    tasks = [current.translation.task_id for current in chunk] if setup.uses_ner else []
    found = dict(ChatEntities.objects.filter(task__in=tasks).values_list("task", "names"))
    language, word_tags = setup.campaign.language, WordTags.of(setup.campaign)
    tagger = taggers.get(setup.tagger, language)
    tagged = []
    for current in chunk:
        task = current.translation.task_id
        speakers = taggers.speaker_entities(box.speaker for box in current.turns)
        names = found.get(task, [[]] * len(current.boxes))
        tokens = [
            tagger.tag(box.text, box.source, [*speakers, *(Entity(*name) for name in own)])
            for box, own in zip(current.boxes, names, strict=True)
        ]
        tagged.append(Tagged(current, tagger.name, task in found, language, word_tags, tokens))
    return tagged


def read(chunk: Sequence[CurrentText], setup: TranslationSetup) -> list[Tagged]:
    """The stored tags, or fresh ones where the worker has yet to catch up."""
    rows = Tagging.objects.filter(
        translation__in=[current.translation for current in chunk],
        tagger=setup.tagger,
        used_ner=setup.uses_ner,
    ).values_list("translation", "version_number", "tokens")
    stored = {(translation, number): tokens for translation, number, tokens in rows}
    how = setup.tagger, setup.uses_ner, setup.campaign.language, WordTags.of(setup.campaign)
    tagged, behind = {}, []
    for current in chunk:
        translation = current.translation
        if spans := stored.get((translation.pk, translation.version_number)):
            tokens = [
                [Token(box.text[span[0] : span[1]], *span) for span in own]
                for box, own in zip(current.boxes, spans, strict=True)
            ]
            tagged[translation.pk] = Tagged(current, *how, tokens)
        else:
            behind.append(current)
    if behind:
        tagged |= {fresh.current.translation.pk: fresh for fresh in tag(behind, setup)}
    return [tagged[current.translation.pk] for current in chunk]
