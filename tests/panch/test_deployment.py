"""docker-compose.yml, with its commands run as plain processes, since that needs no engine."""

import json
import os
import secrets
import shlex
import shutil
import subprocess
import sys
import tomllib
from http.client import HTTPConnection
from pathlib import Path

import pytest
import redis
import yaml
from prometheus_client.parser import text_string_to_metric_families

from generation.models import Candidate, Training
from generation.queue import trainings
from tests.support.databases import administer, connected_to
from tests.support.models import SENTENCES, SENTENCES_FILE
from tests.support.services import Server, eventually, free_port, program
from tests.support.study import Script

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
PUBLIC = {"PANCH_URL": "https://panch.example.org"}


def test_the_compose_file_is_valid_and_has_no_default_secret(tmp_path):
    compose = program(["docker-compose"], "apt install docker-compose")
    for name in ("docker-compose.yml", "Dockerfile"):
        shutil.copy(ROOT / name, tmp_path)

    def checked(dot_env):
        (tmp_path / ".env").write_text(dot_env)
        command = [compose, "--profile", "gpu", "config", "--services"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert set(checked("POSTGRES_PASSWORD=chosen").stdout.split()) == set(SERVICES)
    assert "put POSTGRES_PASSWORD in .env" in checked("").stderr


def test_djangos_deployment_checks_are_clean_behind_a_tls_proxy(site):
    site.environment |= PUBLIC
    assert "no issues (2 silenced)" in site.run("check", "--deploy", "--fail-level", "DEBUG").out


@pytest.fixture
def empty_database(postgres_server):
    name = f"empty_{secrets.token_hex(4)}"
    administer(postgres_server, f"CREATE DATABASE {name}")
    return f"{postgres_server}/{name}"


def test_the_services_run_a_study(site, empty_database, redis_url, tiny_model):
    port, token = free_port(), secrets.token_hex(8)
    site.environment |= PUBLIC | {
        **{"DATABASE_URL": empty_database, "REDIS_URL": redis_url},
        **{"PANCH_LOG_FORMAT": "json", "PANCH_PROMETHEUS_TOKEN": token},
        "PANCH_BIND": f"127.0.0.1:{port}",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }

    def start(service):
        return site.spawn(shlex.split(SERVICES[service]["command"]))

    def is_healthy(service):
        _, *check = SERVICES[service]["healthcheck"]["test"]
        return site.spawn([part.replace(":8000", f":{port}") for part in check]).wait() == 0

    def get(path, **headers):
        (connection := HTTPConnection("127.0.0.1", port)).request("GET", path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read().decode()

    assert start("migrate").wait() == 0
    assert not is_healthy("worker")
    running = {service: start(service) for service in ("web", "worker", "sweeper")}
    for service in running:
        eventually(lambda service=service: is_healthy(service))

    pairs = site.folder / "pairs.jsonl"
    pairs.write_text("\n".join(json.dumps({"source": s, "summary": s[:30]}) for s in SENTENCES))
    endless = ["--base", tiny_model, "--steps", 10**6, "--out", site.folder / "out", "--queue"]
    site.run("train", "generator", pairs, *endless)
    start("trainer")
    with connected_to(empty_database):
        eventually(Training.objects.exclude(seconds_left=None).exists)

    site.run("import", SENTENCES_FILE, "--corpus", "news")
    site.run("generate", "--corpus", "news", "--model", tiny_model, "--lengths", "7", "--wait")
    site.run("campaign", "create", "pilot", "--kind", "admissibility", "--corpus", "news")
    key = site.run("member", "add", "ann", "--campaign", "pilot").out.split()[1]
    assert Script(f"http://127.0.0.1:{port}", key, "pilot").step() == "assigned"
    with connected_to(empty_database):
        assert Candidate.objects.exists()
        assert trainings.cancel(Training.objects.get()), "it was under way all the while"

    secret = secrets.token_hex(20)
    _, headers, _ = get(f"/sign-in/{secret}/", Host="panch.example.org")
    assert headers["Strict-Transport-Security"] == "max-age=2592000"
    assert "Secure" in get("/sign-in/")[1]["Set-Cookie"]
    assert get("/", **{"X-Forwarded-Proto": "http"})[1]["Location"] == "https://panch.example.org/"
    assert get("/static/css/panch.css")[0] == 200

    assert get("/metrics")[0] == get("/metrics", Authorization="Bearer wrong")[0] == 401
    families = text_string_to_metric_families(get("/metrics", Authorization=f"Bearer {token}")[2])
    values = {(s.name, *s.labels.values()): s.value for one in families for s in one.samples}
    assert values["panch_answers", "pilot"] == values["panch_workers", "gpu"] == 1
    assert values["panch_sweeper_up",] == values["panch_broker_up",] == 1
    submit = "api/v1/assignments/<int:pk>/submit/"
    assert values["panch_request_seconds_count", submit, "200"] == 1

    for service in ("web", "worker"):
        running[service].terminate()
        assert running[service].wait() == 0
    # Celery prints this from its signal handler, to standard output, which is not the log.
    farewell = "\nworker: Warm shutdown (MainProcess)\n"
    logged = {
        name: list(map(json.loads, site.output(one).replace(farewell, "").splitlines()))
        for name, one in running.items()
    }
    assert [line["status"] for line in logged["web"] if line.get("route") == submit] == [200]
    assert {line["level"] for line in logged["worker"]} >= {"INFO"}
    assert secret not in site.output(running["web"])


def test_the_image_takes_the_packages_and_nothing_else_from_the_checkout():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    wheel = wheel["targets"]["wheel"]
    needed = {*wheel["packages"], *wheel["force-include"]}
    needed |= {"pyproject.toml", "README.md", "requirements.txt"}
    steps = [line.split() for line in (ROOT / "Dockerfile").read_text().splitlines()]
    assert {name for step in steps if step[:1] == ["COPY"] for name in step[1:-1]} == needed
    ignored = (ROOT / ".dockerignore").read_text().splitlines()
    assert "*" in ignored
    assert {line[1:] for line in ignored if line.startswith("!")} == needed


@pytest.mark.parametrize("address", ["panch.example.org", "panch.example.org:443", "https://"])
def test_an_address_without_a_scheme_or_a_host_is_refused(site, address):
    site.environment["PANCH_URL"] = address
    process = site.start("check")
    assert process.wait() == 1
    assert site.output(process).startswith(f"panch: PANCH_URL is '{address}'; it must start")


SEND = """
from panch.celery import app
with app.connection_for_write() as connection:
    connection.ensure_connection(max_retries=0)
"""


def test_redis_over_tls_is_trusted_only_with_a_good_certificate_for_its_host(site, tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = [program(["openssl"], "apt install openssl"), "req", "-x509", "-nodes"]
    request += ["-newkey", "rsa:2048", "-keyout", key, "-out", certificate, "-subj", "/CN=test"]
    subprocess.run([*request, "-addext", "subjectAltName=DNS:localhost"], check=True)
    command = [program(["redis-server"], "apt install redis-server"), "--bind", "127.0.0.1"]
    command += ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no", "--save", ""]
    command += ["--tls-key-file", key, "--tls-cert-file", certificate]
    trusted = f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}"

    def complaint(url, **environment):
        site.environment |= {"REDIS_URL": url, **environment}
        process = site.spawn([sys.executable, "-P", "-c", SEND])
        return site.output(process) if process.wait() else ""

    with Server(command, trusted, redis.Redis.from_url(trusted).ping, cwd=tmp_path):
        assert complaint(trusted) == ""
        assert "certificate verify failed" in complaint(f"rediss://localhost:{port}/0")
        assert "mismatch" in complaint(trusted.replace("localhost", "127.0.0.1"))
        other_option = f"rediss://localhost:{port}/0?ssl_check_hostname=true"
        assert "certificate verify failed" in complaint(other_option)
        system = {"SSL_CERT_FILE": str(certificate)}
        assert complaint(f"rediss://localhost:{port}/0", **system) == ""
        assert "mismatch" in complaint(f"rediss://127.0.0.1:{port}/0", **system)
