"""Systems' summaries of a corpus's documents, and metrics' scores of those."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from annotation.imports.running import Importer, Outcome
from annotation.kinds.systems import changes, setup
from annotation.models import Campaign, Person, Upload
from corpora.formats.files import InputFile
from corpora.formats.outputs import OutputRecord, check_not_references, read_summaries
from corpora.formats.scores import ScoreRecord, read_scores
from corpora.models import Corpus
from generation.models import System
from generation.systems import importing


def summaries(corpus: Corpus, *, name: str = "", direction: str = "") -> Importer:
    def store(file: InputFile, records: Sequence[OutputRecord]) -> Outcome:
        rows = corpus.documents.values_list("external_id", "summary", "translated_summary")
        references = {id: set(texts) - {""} for id, *texts in rows}
        known = [record for record in records if references.get(record.id)]
        check_not_references(file, [one.summary in references[one.id] for one in known])
        added = importing.import_summaries(
            corpus, records, file_name=file.path.name, name=name, direction=direction
        )
        warnings = list(left_out(corpus, list(added.names)))
        if empty := sum(not record.summary for record in records):
            warnings.append(f"empty summaries, which are kept and score 0: {empty:,}")
        hinglish = corpus.systems.filter(name__in=added.names, direction=System.Direction.H2H)
        if hinglish and not corpus.documents.exclude(translated_summary="").exists():
            warnings.append("no chat has a translated summary, so an h2h system cannot be scored")
        return replace(_outcome(added), warnings=warnings)

    return Importer(read_summaries, store)


def scores(corpus: Corpus, *, name: str = "", signature: str = "") -> Importer:
    def store(file: InputFile, records: Sequence[ScoreRecord]) -> Outcome:
        added = importing.import_scores(
            corpus, records, file_name=file.path.name, name=name, signature=signature
        )
        return _outcome(added)

    return Importer(read_scores, store)


def of_upload(campaign: Campaign, upload: Upload) -> Importer:
    by, given = upload.person, defaultdict(str, upload.options)
    if upload.holds == Upload.Holds.SCORES:
        importer = scores(campaign.corpus, name=given["name"], signature=given["signature"])
    else:
        importer = summaries(campaign.corpus, name=given["name"], direction=given["direction"])
    return logged(campaign, importer, by=by)


def logged(scope: Campaign | Corpus, importer: Importer, *, by: Person | None) -> Importer:
    """The importer, checked and logged like the other ones in `changes`."""

    def store(file: InputFile, records: Sequence[Any]) -> Outcome:
        changes.corpus_to_change(scope, by)
        outcome = importer.store(file, records)
        changes.log(scope, by, outcome.summary)
        return outcome

    return replace(importer, store=store)


def left_out(corpus: Corpus, names: Sequence[str]) -> Iterator[str]:
    for campaign in corpus.campaigns.exclude(rating_setup=None):
        rated = set(campaign.rating_setup.systems.values_list("name", flat=True))
        if (left := [name for name in names if name not in rated]) and setup.has_begun(campaign):
            yield f"the campaign {campaign.slug} has begun, and leaves out {', '.join(left)}"


def _outcome(added: importing.Added) -> Outcome:
    return Outcome(str(added), bool(added.new or added.known), added.problems)
