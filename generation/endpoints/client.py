"""Send requests to an endpoint. Only workers and `panch endpoint test` import this."""

import asyncio
import os
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import openai

from corpora.formats.rows import UNSTORABLE
from generation.endpoints import replies
from generation.endpoints.items import Request, Unusable, estimated_tokens
from generation.endpoints.privacy import private_texts, public_name
from generation.ml.options import ModelError
from generation.models import Endpoint

RETRIES = 3
LONGEST_RETRY_AFTER = 120  # the client's own limit
CONNECT_SECONDS = 10
# No tokenizer makes fewer tokens than this of a word.
FEWEST_TOKENS_PER_WORD = 0.8
# Ollama cuts a prompt to its context, or to half of it and two or three tokens more.
CONTEXT_STEPS, NEAR_A_STEP = (512, 1000), 4
PROBE_CHARACTERS = 200

TOO_LONG = re.compile(
    r"context.{0,3}(size|length|window)|too many tokens|(prompt|input) is too long"
)
FILTERED = re.compile(r"content.(filter|policy|management)")


class Unanswered(Unusable):
    """The fault may lie with the server and not with the item, so several in a row stop a job."""


class Client:
    """It raises ModelError where every further request would fail too."""

    def __init__(self, endpoint: Endpoint, *, retries: int = RETRIES) -> None:
        self.endpoint, self.key = endpoint, _key(endpoint)
        self.served_model = ""
        self.usage: Counter[str] = Counter()  # by the fields of EndpointUse
        self.has_unreported_usage = False
        # The client's timeout is for each read, so a server that trickles would never reach it.
        self.deadline = (retries + 1) * endpoint.timeout_seconds + retries * LONGEST_RETRY_AFTER
        # Or it would send the site's OpenAI account, from the environment, to every server.
        unsent = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        self.headers: dict[str, Any] = unsent | {
            "Authorization": f"Bearer {self.key}" if self.key else openai.omit
        }
        self.server = openai.AsyncOpenAI(
            base_url=endpoint.url,
            api_key=self.key or "none",
            max_retries=retries,
            timeout=openai.Timeout(endpoint.timeout_seconds, connect=CONNECT_SECONDS),
            # Leads were told where their texts go.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )

    async def ask(self, request: Request) -> Any:
        choice, tokens_read = await self._complete(request, self.endpoint.parameters)
        if tokens_read and await self._was_cut(request.prompt, tokens_read):
            raise Unusable(replies.CUT_PROMPT)
        return replies.result(choice, request)

    async def _was_cut(self, prompt: str, tokens_read: int) -> bool:
        if tokens_read < FEWEST_TOKENS_PER_WORD * len(prompt.split()):
            return True
        gaps = (
            abs(tokens_read - step * max(round(tokens_read / step), 1)) for step in CONTEXT_STEPS
        )
        if min(gaps) > NEAR_A_STEP:
            return False
        # The count may be round by chance. Then a shorter prompt has a lower one.
        limits = ("max_completion_tokens", "max_tokens")
        limit = next((name for name in limits if self.endpoint.parameters.get(name)), "max_tokens")
        probe = Request(prompt[:-PROBE_CHARACTERS], max_tokens=16)
        _, fewer = await self._complete(probe, {**self.endpoint.parameters, limit: 16})
        return fewer >= tokens_read

    async def _complete(
        self, request: Request, parameters: Mapping[str, Any]
    ) -> tuple[dict[str, Any], int]:
        """The reply's choice, and the prompt's tokens if the server reports them."""
        try:
            async with asyncio.timeout(self.deadline):
                response = await self.server.chat.completions.with_raw_response.create(
                    model=self.endpoint.model,
                    messages=[{"role": "user", "content": request.prompt}],
                    extra_body=request.body(parameters),
                    extra_headers=self.headers,
                )
        except asyncio.CancelledError:  # the server has read it, and will charge for it
            self.usage.update(requests=1, prompt_tokens=request.prompt_tokens)
            raise
        except (openai.APITimeoutError, TimeoutError) as error:
            seconds = self.endpoint.timeout_seconds
            raise Unanswered(f"the server did not answer within {seconds} s") from error
        except openai.APIConnectionError as error:
            raise self._stop("cannot be reached; is its server running?") from error
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.body) from error
        return self._read(response.http_response, request)

    def _read(self, response: Any, request: Request) -> tuple[dict[str, Any], int]:
        try:
            body = response.json()
            if body.get("error"):
                raise self._refusal(response.status_code, body["error"])
            choice, usage = body["choices"][0], body.get("usage") or {}
            written = str(choice["message"].get("content"))
            read, wrote = (
                max(int(usage.get(f"{n}_tokens") or 0), 0) for n in ("prompt", "completion")
            )
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Unanswered("the server’s reply was not a chat completion") from error
        self.has_unreported_usage |= not read
        self.usage.update(
            requests=1,
            prompt_tokens=read or request.prompt_tokens,
            completion_tokens=wrote or estimated_tokens(UNSTORABLE.sub("", written)),
        )
        served = self._printable(body.get("model") or self.served_model)
        if self.served_model not in ("", served):
            raise self._stop(
                f"now answers as {public_name(served)}, and this work began with "
                f"{public_name(self.served_model)}. One piece of work never mixes two models, "
                "so start it anew"
            )
        self.served_model = served
        return choice, read

    def _refusal(self, status: int, body: Any) -> Exception:
        whole = str(body).lower()
        said = self._quoted(body.get("message") or body if isinstance(body, dict) else body)
        if status in (401, 403):  # its message may quote a part of the key
            needs = f"refused the key in {self.endpoint.key_env}" if self.key else "needs a key"
            return self._stop(f"{needs} ({status})")
        if status in (404, 405):
            return self._stop(f"has no such model or address ({status}): {said}")
        if 300 <= status < 400:
            return self._stop(f"redirects to another address ({status}), which is not followed")
        if status == 402 or "insufficient_quota" in whole:
            return self._stop(f"has run out of credit ({status})")
        if status == 413 or (status != 429 and TOO_LONG.search(whole)):
            return Unusable(replies.LONG_PROMPT)
        if FILTERED.search(whole):
            return Unusable(replies.REFUSED)
        if status == 429:
            return Unanswered("the server’s rate limit held through every retry (429)")
        return Unanswered(f"the server answered {status}: {said}")

    def _stop(self, cause: str) -> ModelError:
        return ModelError(f"the endpoint {self.endpoint.name} {cause}")

    def _quoted(self, said: object) -> str:
        """A server's error may repeat the request, with the admin's parameters."""
        text, model = str(said or ""), self.endpoint.model
        for private in sorted(private_texts(self.endpoint.parameters), key=len, reverse=True):
            text = text.replace(private, "…")
        return self._printable(text.replace(model, public_name(model)))

    def _printable(self, said: object) -> str:
        """Leads read it."""
        text = " ".join(UNSTORABLE.sub("", str(said or "")).split())
        return (text.replace(self.key, "…") if self.key else text)[:200]


def _key(endpoint: Endpoint) -> str:
    if not endpoint.key_env:
        return ""
    key = os.environ.get(endpoint.key_env, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise ModelError(
            f"the endpoint {endpoint.name} takes its key from {endpoint.key_env}, which "
            f"{'is not one line of ASCII' if key else 'is not set'} where the worker runs"
        )
    return key
