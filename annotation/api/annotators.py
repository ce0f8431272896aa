"""Each annotator's record, and the lead's ways to pause, exclude and restore them."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation.accounts import access, members
from annotation.api.calls import Call, page_of
from annotation.api.common import MemberShape
from annotation.api.routing import Routes
from annotation.api.shapes import about, at
from annotation.models import Campaign
from annotation.quality import exclusion, holds, records
from annotation.quality.answer_forms import MAX_NOTE_LENGTH
from annotation.stats.intervals import Estimate

ONE = "annotators/<int:pk>/"
routes = Routes("Annotators", access.campaign_led_by)


class GoldScore:
    right: int
    answers: int
    tasks: int


class Profile:
    votes: int
    agreement: Estimate = about("The share of the others on an item who gave the same label.")
    yes_rate: Estimate = about("The share of votes for the top of the scale.")
    mean_place: float = about("Of their votes on the scale, whose lowest label is 0.")
    kappa: float | None


class Pace:
    median_seconds: float
    total_seconds: float


class Record:
    member: MemberShape
    skipped: int
    quiz: GoldScore
    checks: GoldScore
    gold_accuracy: Estimate
    profile: Profile | None
    pace: Pace | None
    concerns: list[list[str]] = about("Each is a label and a sentence.")


class VerdictChange:
    task: int
    text: str
    question: str
    before: int | None = at("before.verdict")
    after: int | None = at("after.verdict")


class ExclusionPreview:
    answers: int = about("Theirs that stop counting, or count again.")
    left_out: int = about("Theirs that do not count, before or after.")
    late_answers: int = about("Other people's, which take a seat that comes free.")
    undecided: int = about("Verdicts that wait for a vote again.")
    decided: int = about("Verdicts that stop waiting.")
    in_doubt: int = about("Verdicts that turn, or that the missing votes could turn.")
    changes: list[VerdictChange] = about("The first of those in doubt.")


class Exclusion:
    reason: str = about("For the log.", default="", max_length=MAX_NOTE_LENGTH)


@routes.get("annotators/", page_of(Record))
def list_annotators(call: Call, campaign: Campaign) -> object:
    """List each annotator's accuracy, agreement and pace."""
    return call.page(records.records(campaign))


@routes.get(ONE, Record)
def read_annotator(call: Call, campaign: Campaign, pk: int) -> object:
    """Read one annotator's record, by their member id."""
    if record := records.record_of(get_object_or_404(campaign.members, pk=pk)):
        return record
    raise Http404("This member has never had a task.")


@routes.get(f"{ONE}preview/", ExclusionPreview)
def preview_exclusion(call: Call, campaign: Campaign, pk: int) -> object:
    """See what excluding them would do, or restoring them if they are excluded."""
    return exclusion.preview(access.annotator_in(campaign, pk))


@routes.post(f"{ONE}exclude/", MemberShape, body=Exclusion)
def exclude_annotator(call: Call, campaign: Campaign, pk: int) -> object:
    """Exclude them. Their answers stop counting, and their seats go to others."""
    member = access.annotator_in(campaign, pk)
    members.remove(member, keep_votes=False, by=call.person, reason=call.body["reason"].strip())
    return member


@routes.post(f"{ONE}restore/", MemberShape)
def restore_annotator(call: Call, campaign: Campaign, pk: int) -> object:
    """Undo an exclusion. Their answers count again where the seat is still free."""
    members.restore(member := access.annotator_in(campaign, pk), by=call.person)
    return member


@routes.post(f"{ONE}pause/", MemberShape)
def pause_annotator(call: Call, campaign: Campaign, pk: int) -> object:
    """Keep them from new tasks. Their answers count."""
    holds.pause(access.annotator_in(campaign, pk), by=call.person)
    return campaign.members.get(pk=pk)


@routes.post(f"{ONE}resume/", MemberShape)
def resume_annotator(call: Call, campaign: Campaign, pk: int) -> object:
    """Let them carry on, or waive a quiz that they failed."""
    holds.resume(access.annotator_in(campaign, pk), by=call.person)
    return campaign.members.get(pk=pk)
