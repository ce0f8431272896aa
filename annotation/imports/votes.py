"""Votes that were collected elsewhere, into a campaign."""

from collections.abc import Sequence, Sized
from functools import partial

from annotation import audit, kinds
from annotation.accounts.erasure.fingerprints import Fingerprints
from annotation.engine import importing
from annotation.imports.running import Importer, Outcome
from annotation.imports.vote_matching import Matched, headings_of, match
from annotation.models import Assignment, Campaign, Person
from annotation.questions import answer_store
from corpora.errors import Refusal
from corpora.formats.files import InputFile
from corpora.formats.rows import Problem
from corpora.formats.votes import SEVERAL_SYSTEMS, VoteRecord, read_votes

LISTED_VOTERS = 30


def into_campaign(campaign: Campaign, *, by: Person | None = None) -> Importer:
    if not campaign.questions:
        raise Refusal(f"a {campaign.kind} campaign takes no votes")
    if own := kinds.of(campaign).votes_importer(campaign, by=by):
        return own

    def store(file: InputFile, records: Sequence[VoteRecord]) -> Outcome:
        records = Fingerprints(campaign).renamed(records)
        matched = match(campaign, records)
        importing.lock(campaign)
        if (now := Fingerprints(campaign).renamed(records)) != records:  # an erasure came between
            records, matched = now, match(campaign, now)
        named = {answer.voter for answer in matched.answers}
        emails = {
            one.annotator: one.email for one in records if one.annotator in named and one.email
        }
        twice = importing.rename_emails_to_ids(campaign, emails)
        matched.warnings += [
            f"the voters {name!r} and {emails[name]!r} are one person; exclude the second"
            for name in twice
        ]
        is_simulated = any(record.is_simulated for record in records)
        return store_matched(campaign, matched, is_simulated=is_simulated, by=by)

    return Importer(partial(_read, campaign), store)


def store_matched(
    campaign: Campaign,
    matched: Matched,
    *,
    is_simulated: bool,
    by: Person | None,
    noun: str = "Judged sets",
) -> Outcome:
    """Call it after `importing.lock`."""
    plan = importing.plan(campaign, matched.answers, answer_store.by_person_and_task(campaign))
    if judge := campaign.judges.filter(name__in=plan.new_voters).first():
        raise Refusal(f"{judge.name!r} is a model judge, and its answers never count as people's")
    warnings = _warnings(campaign, matched, plan) + matched.warnings
    if plan.new and is_simulated:
        warnings += _mark_as_simulated(campaign)
    fates = _fates(plan)
    if plan.new:
        _store(campaign, plan)
        audit.record("Imported votes", by=by, campaign=campaign, detail=f"{noun}: {fates}.")
    voters = plan.new_voters
    listed = f" ({', '.join(voters)})" if 0 < len(voters) <= LISTED_VOTERS else ""
    summary = f"{noun}: {fates}. New voters: {len(voters):,}{listed}."
    return Outcome(summary, bool(fates), matched.problems + _conflicts(matched, plan), warnings)


def _read(campaign: Campaign, file: InputFile) -> tuple[list[VoteRecord], list[Problem]]:
    asked = frozenset(name for question in campaign.questions for name in headings_of(question))
    read = read_votes(file, asked=asked)
    # Here, unlike in `panch agreement`, an id with several systems is what a file should have.
    file.warnings.discard(SEVERAL_SYSTEMS)
    return read


def _store(campaign: Campaign, plan: importing.Plan) -> None:
    revisions = importing.store(campaign, plan)
    rows = (
        (revision.pk, candidate, values)
        for answer, revision in zip(plan.new, revisions, strict=True)
        for candidate, values in answer.values.items()
    )
    answer_store.add(campaign.questions, rows)


def _fates(plan: importing.Plan) -> str:
    """A judged set is one voter's votes on all the candidates of one document."""
    fates: dict[str, Sized] = {
        "counted": plan.counted,
        "kept and not counted (no free seat, or an excluded voter)": plan.uncounted,
        "there already": plan.stored_already,
        "passed over, being on gold": plan.on_gold,
        "passed over, being on a corrected or withdrawn source": plan.on_changed_source,
    }
    return "; ".join(f"{len(sets):,} {fate}" for fate, sets in fates.items() if sets)


def _conflicts(matched: Matched, plan: importing.Plan) -> list[Problem]:
    return [
        Problem(
            answer.place,
            f"other answers by {answer.voter!r} on the document "
            f"{matched.documents[answer.task_id]!r} are stored already",
            "those stay",
        )
        for answer in plan.conflicting
    ]


def _warnings(campaign: Campaign, matched: Matched, plan: importing.Plan) -> list[str]:
    warnings = []
    if matched.unread:
        warnings.append(f"questions that Panch does not ask: {', '.join(matched.unread)}")
    if namesakes := campaign.members.filter(person__username__in=plan.new_voters):
        names = ", ".join(repr(member.person.username) for member in namesakes[:5])
        warnings.append(f"voters are kept apart from the members who share their names: {names}")
    return warnings


def _mark_as_simulated(campaign: Campaign) -> list[str]:
    if campaign.is_simulated:
        return []
    if Assignment.objects.filter(member__campaign=campaign, state="submitted").exists():
        raise Refusal("its votes are simulated, and would mix with this campaign's")
    Campaign.objects.filter(pk=campaign.pk).update(is_simulated=True)
    return ["its votes are simulated, so the campaign is marked as simulated"]
