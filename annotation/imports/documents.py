"""Sentences and chats, with their candidates and translations: into a corpus or a campaign."""

from collections.abc import Iterator, Sequence

from django.template.defaultfilters import pluralize
from django.utils.text import Truncator

from annotation import audit, kinds
from annotation.imports.reports import Report
from annotation.imports.running import Importer, Outcome
from annotation.models import Campaign, Person
from annotation.setup import documents, from_upload, generation
from corpora.errors import Refusal
from corpora.formats.chats import ChatRecord
from corpora.formats.contents import read_contents
from corpora.formats.files import InputFile
from corpora.formats.sources import SourceRecord
from generation import importing
from generation.models import Candidate
from generation.overgeneration import runs
from generation.overgeneration.candidates import Imported
from generation.queue import trainings

Records = Sequence[SourceRecord | ChatRecord]
ADDED = "Added documents"  # as the log words it
FIRST_ROWS = 5
# RoBERTa takes about 490 tokens of source.
LONG_SOURCE_WORDS = 350


def into_corpus(slug: str) -> Importer:
    def store(file: InputFile, records: Records) -> Outcome:
        imported = importing.import_records(slug, records, file_name=file.path.name)
        outcome = _outcome(imported, _outside_verdicts(imported))
        for campaign in imported.corpus.campaigns.all():
            audit.record(ADDED, by=None, campaign=campaign, detail=outcome.summary)
        return outcome

    return Importer(read_contents, store)


def into_campaign(campaign: Campaign, *, by: Person) -> Importer:
    """New sentences are queued for the campaign's generator."""

    def store(file: InputFile, records: Records) -> Outcome:
        documents.lock_for(campaign, by)
        if (has_chats := isinstance(records[0], ChatRecord)) != campaign.material.is_chat:
            held, taken = ("chats", "sentences") if has_chats else ("sentences", "chats")
            raise Refusal(f"it holds {held}, and this campaign takes {taken}")
        known = set(documents.of(campaign).values_list("source", flat=True))
        imported = importing.import_records(campaign.corpus.slug, records, file_name=file.path.name)
        run = generation.generating_run(campaign) if kinds.of(campaign).uses_generator else None
        queued, notes = 0, []
        if run and trainings.is_deleted(run.model):
            notes.append("nothing is generated, since this campaign’s generator has been deleted")
        elif run:
            queued = runs.extend(run, generation.lacking_candidates(campaign))
        if repeats := sum(new.source in known for new in imported.documents.new):
            notes.append(
                f"new ids whose text is here under another, and is a task again: {repeats:,}"
            )
        if campaign.run_id and imported.run:
            notes.append("its candidates are not judged, since this campaign’s come from one run")
        outcome = _outcome(imported, f" {queued:,} queued for the generator." * bool(queued), notes)
        audit.record(ADDED, by=by, campaign=campaign, detail=outcome.summary)
        return outcome

    return Importer(read_contents, store, describe)


def into_new_campaign(plan: from_upload.Plan | None, *, by: Person) -> Importer:
    """Until there is a plan, the file is only read."""

    def store(file: InputFile, records: Records) -> Outcome:
        if plan is None:
            return Outcome("")
        return _outcome(from_upload.from_records(records, file.path.name, plan, by=by))

    return Importer(read_contents, store, describe)


def describe(records: Records, report: Report) -> None:
    chats = [record for record in records if isinstance(record, ChatRecord)]
    report.counts = {
        "sources": len(records) - len(chats),
        "chats": len(chats),
        "with_summary": sum(bool(record.summary) for record in records),
        "with_candidates": sum(bool(record.candidates) for record in records),
        "with_translation": sum(bool(chat.translation) for chat in chats),
    }
    report.first = list(map(_glimpse, records[:FIRST_ROWS]))
    report.warnings += _warnings(records, report.counts)


def _glimpse(record: SourceRecord | ChatRecord) -> dict[str, str]:
    texts = {
        "source": record.source,
        "summary": record.summary,
        "other_summaries": " / ".join(record.other_summaries),
        "candidate": record.candidates[0].text if record.candidates else "",
        "translation": (getattr(record, "translation", None) or [""])[0],
    }
    return {"id": record.id} | {name: Truncator(text).chars(400) for name, text in texts.items()}


def _warnings(records: Records, counts: dict[str, int]) -> Iterator[str]:
    sources = [record.source for record in records]
    if repeats := len(sources) - len(set(sources)):
        verb = pluralize(repeats, "repeats,repeat")
        yield f"{repeats:,} of the texts {verb} an earlier one, and would be a task again"
    if counts["chats"]:
        return
    if long := sum(len(source.split()) > LONG_SOURCE_WORDS for source in sources):
        yield (
            f"{long:,} of the sources {pluralize(long, 'has,have')} over {LONG_SOURCE_WORDS} "
            "words, which may be too long for a generator"
        )
    if counts["with_candidates"] and (lacking := len(sources) - counts["with_candidates"]):
        verb = pluralize(lacking, "has,have")
        yield f"{lacking:,} of the sources {verb} no candidates in the file"


def _outcome(imported: Imported, more: str = "", notes: Sequence[str] = ()) -> Outcome:
    stored, warnings = imported.documents, list(notes)
    if stored.renumbered:
        warnings.append(f"{stored.renumbered:,} rows without an id got the next free number")
    if (
        imported.run
        and imported.run.sets.filter(tasks=None, document__tasks__isnull=False).exists()
    ):
        warnings.append("existing campaigns keep the candidates they have; a new one takes these")
    summary = importing.describe(imported) + more
    return Outcome(summary, bool(stored.matches), stored.problems, warnings)


def _outside_verdicts(imported: Imported) -> str:
    given = Candidate.objects.filter(candidate_set__run__corpus=imported.corpus)
    if not (count := given.exclude(admissible=None).count()):
        return ""
    yes = given.filter(admissible=True).count()
    return f" Outside verdicts: {yes:,} of {count:,} admissible, {yes / count:.1%}."
