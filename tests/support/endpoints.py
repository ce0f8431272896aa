"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from generation.models import Endpoint

MODEL = "stand-in-1b"


@dataclass
class Reply:
    """A chat completion, unless `status` or `body` says otherwise."""

    content: object = "A summary."
    finish_reason: str = "stop"
    message: dict = field(default_factory=dict)  # further fields of it
    prompt_tokens: int | None = None  # by default, one for each word and ten more
    model: str = MODEL
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: object = None
    seconds: float = 0

    def encoded(self, prompt):
        if self.body is not None:
            return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()
        if self.status != 200:
            return json.dumps({"error": {"message": self.content}}).encode()
        content = json.dumps(self.content) if isinstance(self.content, dict) else self.content
        message = {"role": "assistant", "content": content, **self.message}
        read = len(prompt.split()) + 10 if self.prompt_tokens is None else self.prompt_tokens
        return json.dumps(
            {
                "model": self.model,
                "choices": [{"index": 0, "message": message, "finish_reason": self.finish_reason}],
                "usage": {"prompt_tokens": read, "completion_tokens": 5},
            }
        ).encode()


class StandIn(ThreadingHTTPServer):
    """Set `answer` to a function of the prompt that gives a Reply, a text, or a dict for JSON."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer = lambda prompt: Reply()
        self.bodies, self.headers = [], []
        self.under_way = self.most_at_once = 0
        self.lock = threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    @property
    def prompts(self):
        return [body["messages"][-1]["content"] for body in self.bodies]

    def register(self, name="lab", **fields):
        """Returns the name to give as a model."""
        Endpoint.objects.create(name=name, **{"url": self.url, "model": MODEL} | fields)
        return f"endpoint:{name}"

    def handle_error(self, request, address):
        """A client that hangs up is no error here."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = body["messages"][-1]["content"]
        with server.lock:
            server.bodies.append(body)
            server.headers.append(self.headers)
            server.under_way += 1
            server.most_at_once = max(server.most_at_once, server.under_way)
        is_known = self.path == "/v1/chat/completions"
        reply = server.answer(prompt) if is_known else Reply("No such address.", status=404)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        time.sleep(reply.seconds)
        with server.lock:
            server.under_way -= 1
        encoded = reply.encoded(prompt)
        self.send_response(reply.status)
        usual = {"Content-Type": "application/json", "Content-Length": len(encoded)}
        # Or each retry would wait for the client's back-off.
        for name, value in (usual | (reply.headers or {"retry-after-ms": 1})).items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(encoded)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def stand_in():
    with serving() as server:
        yield server
