"""schemathesis against a real web server on PostgreSQL. FUZZ_EXAMPLES=50 makes it a long run."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

import pytest

from annotation.accounts import credentials
from annotation.api import schema
from annotation.models import Person
from tests.annotation.access import world
from tests.annotation.access.api_rules import API_RULES
from tests.annotation.access.rules import JUDGED, KINDS
from tests.support.services import eventually, free_port

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "0"))
OPTIONS = {
    "--checks": "not_a_server_error,status_code_conformance,response_schema_conformance",
    "--phases": "coverage,fuzzing" if EXAMPLES else "fuzzing",
    "--max-examples": EXAMPLES or 3,
    "--seed": os.environ.get("FUZZ_SEED", "1"),
    "--max-redirects": 0,
    "--generation-database": "none",
    "--suppress-health-check": "all",  # they judge the machine's speed
    "--request-timeout": 120,
}
# These leave the other routes nothing to work on, so they come last.
ENDINGS = ("/state/", "/remove/", "/exclude/", "/role/", "/skip/", "/confirm/", "/campaign/")


def operations(built, kind, role):
    """Those that let the role in, each with path parameters that name rows which exist."""
    for route, rule in API_RULES.items():
        is_repeat = not EXAMPLES and rule.only == KINDS and kind != JUDGED and role == "lead"
        if kind not in rule.only or role not in rule.who or is_repeat:
            continue
        path = re.sub(r"<\w+:(\w+)>", r"{\1}", f"/{route}").replace("{pk}", "{id}")
        known = {"slug": built.slug, **built.parameters[rule.naming]}
        known["id"] = known.get("pk")
        named = {name: str(known[name]) for name in re.findall(r"{(\w+)}", path)}
        for method in schema.generated()["paths"].get(path, {}):
            yield f"{method.upper()} {path}", named


def fuzz(folder, address, token, chosen):
    """Returns its exit code."""
    config = "".join(
        f"[[operations]]\ninclude-name = {json.dumps(name)}\n"
        + "".join(f'parameters."path.{key}" = "{value}"\n' for key, value in named.items())
        for name, named in chosen.items()
        if named
    )
    (folder / "schemathesis.toml").write_text(config)
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{address}/api/v1/schema/"]
    command += ["--url", address, "--header", f"Authorization: Token {token}"]
    command += [f"{name}={value}" for name, value in OPTIONS.items()]
    command += [f"--include-name={name}" for name in chosen]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    return done.returncode


@pytest.mark.parametrize("kind", KINDS)
def test_no_request_gets_a_server_error_or_a_reply_outside_the_schema(postgresql, site, kind):
    built, port = world.build(kind), free_port()
    # With no worker and no hub, the jobs that it queues load no model.
    site.environment |= {"DATABASE_URL": postgresql, "HF_HUB_OFFLINE": "1"}
    server = site.start("web", "--bind", f"127.0.0.1:{port}", "--processes", 1)
    address = f"http://127.0.0.1:{port}"
    eventually(lambda: urlopen(f"{address}/healthz"), ignoring=(URLError, ConnectionError))
    failed = []
    for role in ("owner", "lead"):
        token = credentials.new_api_token(Person.objects.get(username=role))
        every = dict(operations(built, kind, role))
        last = {n: every[n] for n in every if n.startswith("DELETE") or n.endswith(ENDINGS)}
        first = {n: every[n] for n in every if n not in last}
        for chosen in (first, last) if EXAMPLES else (every,):
            failed += [role] if fuzz(site.folder, address, token, chosen) else []
    assert failed == []
    # Also the crash of an import, which runs as a job and so gives no 500.
    assert "Traceback" not in site.output(server)
