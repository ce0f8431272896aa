"""Preferences that were collected elsewhere: into a campaign, or as a new one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from annotation import kinds
from annotation.accounts.erasure.fingerprints import Fingerprints
from annotation.engine import importing
from annotation.engine.importing import OutsideAnswer
from annotation.errors import Conflict
from annotation.imports import documents, metadata, votes
from annotation.imports.reports import Report
from annotation.imports.running import Importer, Outcome
from annotation.imports.vote_matching import Matched, checked_voter
from annotation.kinds.preference.matching import Matching
from annotation.kinds.preference.pairs import SHOWN_LEFT
from annotation.kinds.preference.questions import about_each
from annotation.models import Campaign, Person, RatingSetup
from annotation.questions import cleaning, definitions
from annotation.questions.types import Preference, Question
from annotation.reports.prose import counted
from annotation.setup import from_upload
from corpora.formats.files import InputFile
from corpora.formats.preference_columns import ONLY_QUESTION
from corpora.formats.preference_sources import sources_of, with_summaries
from corpora.formats.preferences import PreferenceRecord, read_preferences
from corpora.formats.rows import FileError, Problem, RowError, in_file_order, plain_heading

Records = Sequence[PreferenceRecord]
COLUMNS = {
    "document": "Document’s id",
    "source": "Source",
    "dialogue": "Chat",
    "annotator": "Annotator",
    "a": "System a",
    "b": "System b",
    "text_a": "Summary a",
    "text_b": "Summary b",
    "winner": "Winner",
}


def into_campaign(campaign: Campaign, *, by: Person | None) -> Importer:
    def read(file: InputFile) -> tuple[Records, list[Problem]]:
        asked = [one for one in campaign.questions if isinstance(one, Preference)]
        records, problems = read_preferences(file, [n for one in asked for n in _names(one)])
        return _complete(file, records, problems, campaign.questions)

    return Importer(read, partial(_store, campaign, by=by))


def into_new_campaign(plan: from_upload.Plan | None, *, by: Person, kind: str) -> Importer:
    """Until there is a plan, the file is only read."""

    def asked(records: Records) -> definitions.Definitions:
        if plan and plan.questions:
            return definitions.read(plan.questions)
        return about_each(dict.fromkeys(key for record in records for key in record.winners))

    def read(file: InputFile) -> tuple[Records, list[Problem]]:
        records, problems = read_preferences(file)
        whole = [one for one in records if one.texts and one.source]
        if records and not whole:
            raise FileError(
                "it holds preferences without their sources or summaries. Import it into a "
                "campaign that has those, or run `panch rank` on it"
            )
        lacking = [one for one in records if not (one.texts and one.source)]
        problems += [Problem(one.place, "it lacks its source or its summaries") for one in lacking]
        return _complete(file, whole, problems, asked(whole).questions) if whole else ([], problems)

    def describe(records: Records, report: Report) -> None:
        documents.describe(with_summaries(records), report, as_systems=True)
        given = [one for one in records if one.annotator]
        report.kind = kind
        report.counts["preferences"] = len(given)
        report.counts["annotators"] = len({one.annotator for one in given})
        report.questions = list(records[0].winners)

    def store(file: InputFile, records: Records) -> Outcome:
        if plan is None:
            return Outcome("")
        sizes = Counter(one.pair[1:] for one in records if one.annotator).values()
        overlap = plan.overlap or min([*sizes, kinds.named(kind).max_overlap])
        from_upload.from_records(
            list(sources_of(records).values()),
            file.path.name,
            replace(plan, overlap=overlap, questions=definitions.written(asked(records))),
            by=by,
        )
        campaign = Campaign.objects.get(creation_key=plan.key)
        # The file's pairs are the study, so none is drawn when its systems arrive.
        RatingSetup.objects.filter(campaign=campaign).update(sample_size=0)
        return _store(campaign, file, records, by=by, with_a_seat_each=True)

    return Importer(read, store, describe)


def _names(question: Question) -> tuple[str, str]:
    return question.field, plain_heading(question.label)


def _complete(
    file: InputFile, records: Records, problems: list[Problem], questions: Sequence[Question]
) -> tuple[Records, list[Problem]]:
    """The records that answer every preference, with their answers under the questions' keys."""
    headings = _headings(file, records, questions) if records else {}
    kept = []
    for record in records:
        try:
            checked_voter(record.annotator)
            for key in (key for key, heading in headings.items() if heading not in record.winners):
                raise RowError(f"there is no vote on {key}")
            comments = {q.field: _comment(record, q) for q in questions if q.field not in headings}
        except RowError as error:
            problems.append(Problem(record.place, str(error)))
        else:
            winners = {key: record.winners[heading] for key, heading in headings.items()}
            kept.append(replace(record, winners=winners, others=comments))
    return kept, in_file_order(problems)


def _headings(file: InputFile, records: Records, questions: Sequence[Question]) -> dict[str, str]:
    """The file's name for each preference. A lone `winner` answers a lone question."""
    given = list(dict.fromkeys(key for record in records for key in record.winners))
    asked = [one for one in questions if isinstance(one, Preference)]
    found = {one.field: name for one in asked for name in _names(one)[::-1] if name in given}
    if len(asked) == 1 and given == [ONLY_QUESTION]:
        found = {asked[0].field: ONLY_QUESTION}
    if missing := [one.field for one in asked if one.field not in found]:
        raise FileError(
            f"it has no votes on {' or '.join(missing)}, and has {', '.join(given):.200} "
            f"(give --column HEADING={missing[0]})"
        )
    if unread := [name for name in given if name not in found.values()]:
        file.warnings.add(f"questions that the campaign does not ask: {', '.join(unread):.200}")
    return found


def _comment(record: PreferenceRecord, question: Question) -> str:
    text = next((record.others[name] for name in _names(question) if name in record.others), "")
    if fault := cleaning.fault(question, text):
        raise RowError(f"its {question.field} cannot be stored. {fault.rstrip('.')}")
    return str(question.as_stored(text))


def _store(
    campaign: Campaign,
    file: InputFile,
    records: Records,
    *,
    by: Person | None,
    with_a_seat_each: bool = False,
) -> Outcome:
    questions = campaign.questions
    importing.lock(campaign)
    if campaign.questions != questions:
        raise Conflict("the questions were changed just now; import the file again")
    matching = Matching(campaign, file.path.name, by)
    found = matching.match(
        Fingerprints(campaign).renamed(records), with_a_seat_each=with_a_seat_each
    )
    matched = Matched([], {pair.task: pair.document for _, pair in found}, [], matching.problems)
    places: dict[tuple[str, int], str] = {}
    for record, pair in (one for one in found if not one[1].is_unshown and one[0].annotator):
        if (
            first := places.setdefault((record.annotator, pair.task), record.place)
        ) != record.place:
            cause = f"a second vote by {record.annotator!r} on this pair; the first is on {first}"
            matched.problems.append(Problem(record.place, cause))
            continue
        given: Mapping[str, str] = record.others | record.winners
        values = {pair.a.candidate: tuple(given[one.field] for one in questions)}
        answer = OutsideAnswer(record.place, record.annotator, pair.task, values)
        metadata.note(answer.metadata, pair.a.candidate, record.import_metadata)
        answer.metadata.pop(metadata.POSITIONS, None)
        answer.metadata.update({SHOWN_LEFT: record.shown_left} if record.shown_left else {})
        matched.answers.append(answer)
    if equal := sum(pair.is_unshown for record, pair in found if record.annotator):
        matching.warnings.append(
            f"votes on two equal texts, which count as a tie instead: {equal:,}"
        )
    is_simulated = any(record.is_simulated for record in records)
    outcome = votes.store_matched(
        campaign, matched, is_simulated=is_simulated, by=by, noun="Preferences"
    )
    added = ", ".join(counted(count, noun) for noun, count in (+matching.added).items())
    return replace(
        outcome,
        summary=outcome.summary + f" Added: {added}." * bool(added),
        warnings=[*outcome.warnings, *matching.warnings],
    )
