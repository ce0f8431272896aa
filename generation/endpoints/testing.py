"""Test an endpoint with two small requests, which hold nobody's text."""

import asyncio

from django.utils import timezone

from generation.endpoints.client import Client
from generation.endpoints.items import Request, Unusable
from generation.ml.options import ModelError
from generation.models import Endpoint, Job
from generation.queue import jobs

PLAIN = Request("What is the capital of France? Answer in one word.", max_tokens=256)
# The prompt does not name the key, so only a server that keeps to the schema can give it.
STRUCTURED = Request(
    "Is snow white? Answer in JSON.",
    max_tokens=256,
    schema={
        "type": "object",
        "properties": {"verdict": {"type": "boolean"}},
        "required": ["verdict"],
        "additionalProperties": False,
    },
)


def test(endpoint: Endpoint) -> dict[str, object]:
    """Returns what `Endpoint.test_result` holds."""
    try:
        return {"passed": True, "message": asyncio.run(_findings(endpoint))}
    except (ModelError, Unusable) as error:
        return {"passed": False, "message": str(error)}


def work(job: Job) -> None:
    row = Endpoint.objects.filter(pk=job.subject or 0)
    if endpoint := row.first():
        result = test(endpoint)
        with jobs.saving(job):
            row.update(test_result=result, tested_at=timezone.now())


async def _findings(endpoint: Endpoint) -> str:
    client = Client(endpoint, retries=0)
    async with client.server:
        reply = await client.ask(PLAIN)
        found = [f"Asked for the capital of France, {client.served_model} said: “{reply:.80}”"]
        try:
            await client.ask(STRUCTURED)
            found.append("It keeps to a JSON schema.")
        except Unusable as fault:
            found.append(
                f"It does not keep to a JSON schema ({fault}), so judgments and drafts may fail."
            )
    if client.has_unreported_usage:
        found.append("It reports no usage, so tokens are estimated and a cut prompt goes unseen.")
    return " ".join(found)
