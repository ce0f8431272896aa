"""Request gold proposals, which are made from corruptions, and approve or dismiss them."""

from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, checked, page_of
from annotation.api.common import JobShape
from annotation.api.routing import Routes
from annotation.api.sets import SetInFull, read_set
from annotation.api.shapes import about, at, optional
from annotation.kinds.admissibility import gold_proposals
from annotation.kinds.admissibility.forms.gold_proposals import ApprovalForm
from annotation.models import Campaign, GoldProposal, Task
from corpora.errors import Refusal
from generation.ml.selectors.corruptions import Kind

routes = Routes("Gold", access.lead_of("admissibility"))


class GoldDraftShape:
    id: int
    task: int = at("task_id")
    source: str = at("task.source")
    original: str
    is_vouched: bool = about("Whether the original is the reference or was judged admissible.")
    corruptions: dict[str, str] = about("Each text, by its kind.")


class Drafting:
    job: JobShape | None = about("The latest.")


class Approval:
    use: Task.GoldUse
    is_sound: bool = optional("Score the original as all yes. By default, `is_vouched`.")
    corruptions: dict[str, str] = optional("Those to keep, perhaps edited. By default, all.")


@routes.get("gold/drafting/", Drafting)
def read_drafting(call: Call, campaign: Campaign) -> object:
    """See whether drafts are being made."""
    return {"job": gold_proposals.JOB.latest(campaign.pk)}


@routes.post("gold/drafting/", Drafting, status=202)
def draft_gold(call: Call, campaign: Campaign) -> object:
    """Have a worker draft some gold sets."""
    gold_proposals.request(campaign)
    return read_drafting(call, campaign)


@routes.get("gold/drafts/", page_of(GoldDraftShape))
def list_gold_drafts(call: Call, campaign: Campaign) -> object:
    """List the drafts that wait for you."""
    return call.page(gold_proposals.waiting(campaign))


@routes.post("gold/drafts/<int:pk>/approve/", SetInFull, body=Approval)
def approve_gold_draft(call: Call, campaign: Campaign, pk: int) -> object:
    """Make a draft gold. Its source's own set leaves the results."""
    proposal = get_object_or_404(GoldProposal, task__campaign=campaign, pk=pk)
    chosen = {"use": call.body["use"], "is_sound": call.body.get("is_sound", proposal.is_vouched)}
    sent = dict(chosen)
    for kind, text in call.body.get("corruptions", proposal.corruptions).items():
        if kind not in proposal.corruptions:
            raise Refusal(f"The draft's corruptions are: {', '.join(proposal.corruptions)}.")
        sent |= {f"keep-{Kind(kind).name}": True, f"text-{Kind(kind).name}": text}
    texts = checked(ApprovalForm(sent, proposal), sent).texts()
    return read_set(
        call, campaign, gold_proposals.approve(proposal, texts=texts, by=call.person, **chosen).pk
    )


@routes.delete("gold/drafts/<int:pk>/")
def dismiss_gold_draft(call: Call, campaign: Campaign, pk: int) -> None:
    """Dismiss a draft."""
    gold_proposals.dismiss(get_object_or_404(GoldProposal, task__campaign=campaign, pk=pk))
