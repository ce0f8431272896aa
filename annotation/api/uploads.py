"""Upload a file, see how it is read, and import it: into a campaign, or as a new one."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.serializers import FileField

from annotation import kinds
from annotation.accounts import access
from annotation.api.calls import Call, checked, filled, page_of
from annotation.api.common import Done, estimate_reply
from annotation.api.routing import Download, Routes
from annotation.api.shapes import about, at, optional
from annotation.errors import Conflict
from annotation.imports import uploads
from annotation.imports.forms import MEANINGS, OptionsForm
from annotation.imports.reports import Report
from annotation.models import Campaign, Upload
from annotation.questions.definitions import written
from annotation.setup import from_upload, questions
from annotation.setup.forms import CampaignForm
from annotation.setup.from_upload import Plan
from corpora.errors import Refusal
from corpora.formats.rows import UNSTORABLE, Problem

ONE = "uploads/<uuid:key>/"
COLUMNS = (
    "By heading, the field to read a column as, or an empty text to leave it out. "
    + " ".join(f"For {holds}: {', '.join(fields)}." for holds, fields in MEANINGS.items())
)
OWN_QUESTIONS = ("questions", "hide_source")
routes = Routes("Uploads")


@extend_schema_field({"type": "object", "additionalProperties": {"type": "string"}})
class ColumnsField(serializers.Field[Any, Any, Any, Any]):
    """An object, which in a multipart body comes as its JSON."""

    def to_internal_value(self, data: Any) -> dict[str, str]:
        with suppress(ValueError):
            data = json.loads(data) if isinstance(data, str) else data
        if not isinstance(data, dict) or not all(isinstance(one, str) for one in data.values()):
            raise serializers.ValidationError('Give a JSON object, such as {"body": "source"}.')
        if any(map(UNSTORABLE.search, [*data, *data.values()])):
            raise serializers.ValidationError("It holds a NUL character or a lone surrogate.")
        return data


class Reading:
    form = OptionsForm
    columns: ColumnsField = optional(COLUMNS)


class Files(Reading):
    file: FileField
    summaries: FileField = optional("Line-aligned with `file`, as are the next two.")
    candidates: FileField = optional()
    verdicts: FileField = optional()


class CampaignFiles(Files):
    holds: Upload.Holds = Upload.Holds.DOCUMENTS


class Confirmation:
    strict: bool = about("Import nothing if any row would be left out.", default=False)


class NewCampaign(Confirmation):
    """Whatever is left out is as the page would suggest it. `choices/` lists the models."""

    form = CampaignForm
    overlap: int | None = optional("Annotators per task.")
    questions: list[Any] = optional("In place of the kind's, as `questions/` takes them.")
    hide_source: bool = optional("With `questions`.")


class UploadShape:
    key: UUID = at("upload.pk")
    name: str = at("upload.name")
    holds: Upload.Holds = at("upload.holds")
    state: Upload.State = at("upload.state")
    is_busy: bool = at("upload.is_busy", "A worker is at it. Ask again until this is false.")
    campaign: str | None = at("campaign.slug", "Null until a new campaign has been made from it.")
    options: dict[str, Any] = at("upload.options")
    error: str = about("Why nothing of it can be imported.")
    summary: str = at("report.summary", "What importing does, or did.")
    warnings: list[str] = at("report.warnings")
    problems: int = about("How many there are. `problems/` lists them.")
    columns: dict[str, str] = at("report.columns", "The field that each heading is read as.")
    counts: dict[str, int] = at("report.counts")
    first: list[dict[str, str]] = at("report.first", "Some records, for a look.")


@routes.post("uploads/", UploadShape, body=Files, status=201, takes_files=True)
def upload_for_new_campaign(call: Call) -> object:
    """Upload the documents of a new campaign.

    Nothing is imported until you ask for the campaign.
    """
    access.creator(call.person)
    return _shown(uploads.receive(call.body, by=call.person, options=_options(call)))


@routes.post(
    "uploads/",
    UploadShape,
    gate=access.campaign_led_by,
    body=CampaignFiles,
    status=201,
    takes_files=True,
)
def upload_to_campaign(call: Call, campaign: Campaign) -> object:
    """Upload more documents, votes, systems' summaries or scores.

    Nothing is imported until you confirm it.
    """
    told = {"holds": call.body["holds"], "options": _options(call)}
    return _shown(uploads.receive(call.body, by=call.person, campaign=campaign, **told))


@routes.get(ONE, UploadShape)
def read_upload(call: Call, key: UUID) -> object:
    """See how a file is read, or what became of it."""
    return _shown(access.own_upload(call.person, key))


@routes.delete(ONE)
def discard_upload(call: Call, key: UUID) -> None:
    """Discard a file that is not imported."""
    uploads.discard(access.own_upload(call.person, key))


@routes.post(f"{ONE}reread/", UploadShape, body=Reading)
def reread_upload(call: Call, key: UUID) -> object:
    """Read the file again, with these options in place of the earlier ones."""
    return _shown(uploads.read_again(access.own_upload(call.person, key), _options(call)))


@routes.post(f"{ONE}confirm/", UploadShape, body=Confirmation)
def confirm_upload(call: Call, key: UUID) -> object:
    """Import a file into the campaign that it was sent to."""
    upload = access.own_upload(call.person, key)
    if upload.campaign is None:
        raise Conflict(f"This file is for a new campaign, which uploads/{key}/campaign/ makes.")
    return _imported(uploads.confirm(upload, **call.body))


@routes.post(f"{ONE}campaign/", UploadShape, body=NewCampaign)
def create_campaign(call: Call, key: UUID) -> object:
    """Make an unlaunched campaign from a file, with you as its lead.

    The reply's `campaign` is its slug. Asking again makes no second one.
    """
    if (upload := _for_new_campaign(call, key)).is_confirmed:
        return _shown(upload)
    plan = _with_own_questions(call, _campaign_form(call, upload).plan(key))
    return _imported(uploads.confirm(upload, strict=call.body["strict"], plan=plan))


@routes.post(f"{ONE}estimate/", Done, body=NewCampaign)
def estimate_campaign(call: Call, key: UUID) -> object:
    """See what making that campaign would send to an endpoint. Nothing is made or sent."""
    if (upload := _for_new_campaign(call, key)).is_confirmed:
        raise Conflict("This file has been imported already.")
    form = _campaign_form(call, upload)
    _with_own_questions(call, form.plan(key))  # so that it refuses what making it would
    return estimate_reply(form.estimate())


def _with_own_questions(call: Call, plan: Plan) -> Plan:
    if own := {name: call.body[name] for name in OWN_QUESTIONS if name in call.body}:
        return replace(plan, questions=written(questions.read(kinds.named(plan.kind), own)))
    return plan


def _for_new_campaign(call: Call, key: UUID) -> Upload:
    access.creator(call.person)
    if (upload := access.own_upload(call.person, key)).campaign:
        raise Conflict(f"This file was sent to a campaign; uploads/{key}/confirm/ imports it.")
    return upload


def _campaign_form(call: Call, upload: Upload) -> CampaignForm:
    if upload.state == Upload.State.CHECKING:
        raise Conflict(upload.failure or "the file is still being read")
    # A refused strict import also records an error, but the valid rows can still be imported.
    if (error := upload.report["error"]) and not upload.choices.get("strict"):
        raise Refusal(error)
    sent = {n: value for n, value in call.body.items() if n not in ("strict", *OWN_QUESTIONS)}
    return filled(partial(CampaignForm, upload=upload, person=call.person), sent)


@routes.get(f"{ONE}problems/", page_of(Problem))
def list_problems(call: Call, key: UUID) -> object:
    """List a file's problem rows."""
    return call.page(Report.from_json(access.own_upload(call.person, key).report).problems)


@routes.get(f"{ONE}problems.csv", Download)
def download_problems(call: Call, key: UUID) -> HttpResponse:
    """Download a file's problem rows."""
    return uploads.problems_file(access.own_upload(call.person, key))


def _options(call: Call) -> dict[str, Any]:
    sent = {name: value for name, value in call.body.items() if name in OptionsForm.base_fields}
    return checked(OptionsForm(sent), sent).cleaned_data | {"columns": call.body.get("columns", {})}


def _imported(upload: Upload) -> dict[str, Any]:
    shown = _shown(upload)
    if shown["error"] and not upload.is_confirmed:
        raise Refusal(shown["error"])
    return shown


def _shown(upload: Upload) -> dict[str, Any]:
    report = Report.from_json(upload.report)
    return {
        "upload": upload,
        "report": report,
        "campaign": upload.campaign or from_upload.made_with(upload.pk, upload.person),
        # While a job runs, the stored report is still the previous job's.
        "error": "" if upload.is_busy else upload.failure or report.error,
        "problems": len(report.problems),
    }
