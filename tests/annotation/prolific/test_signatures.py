"""Tokens are made here, and checked against a key server on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.test import override_settings
from jwt.algorithms import RSAAlgorithm

from annotation.models import Participant
from annotation.prolific import signatures
from tests.support.prolific import Visitor, ids, inside, path_to, study_of

PUBLIC = "https://panch.example.org"


@pytest.fixture(scope="module")
def key():
    return rsa.generate_private_key(65537, 2048)


@pytest.fixture(autouse=True)
def key_server(sqlite, key):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(server.body.encode())

    server = HTTPServer(("127.0.0.1", 0), Handler)
    published = RSAAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": "one"}
    server.requests, server.status, server.body = 0, 200, json.dumps({"keys": [published]})
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    signatures._key_server.cache_clear()
    address = f"http://127.0.0.1:{server.server_port}/jwks.json"
    with override_settings(PROLIFIC_KEYS_URL=address, PUBLIC_URL=urlsplit(PUBLIC)):
        yield server
    server.shutdown()
    server.server_close()


def signed(study, key, given=None, *, kid="one", algorithm="RS256", **changed):
    given = given or ids()
    claims = {
        "iss": "https://www.prolific.com",
        "sub": given["SESSION_ID"],
        "aud": PUBLIC + path_to(study, dict(reversed(given.items()))),
        "exp": time.time() + 120,
        "prolific": given | {"workspace_id": "ours"},
    }
    claims = {name: value for name, value in (claims | changed).items() if value is not None}
    token = jwt.encode(claims, key, algorithm, {"kid": kid})
    return path_to(study, given | {"prolific_token": token})


def test_only_a_current_token_for_this_address_and_these_ids_lets_someone_in(key, key_server):
    study = study_of(requires_signature=True, workspace_id="ours")
    visitor = Visitor()
    for path in [
        signed(study, rsa.generate_private_key(65537, 2048)),
        signed(study, "a shared secret of sufficient length", algorithm="HS256"),
        signed(study, None, algorithm="none"),
        signed(study, key, kid="unknown"),
        signed(study, key, iss="https://example.org"),
        signed(study, key, sub="session2"),
        signed(study, key, exp=None),
        signed(study, key, aud="http://testserver" + path_to(study, ids())),
        signed(study, key, aud=PUBLIC + path_to(study, ids(pid="pid2"))),
        signed(study, key, prolific=ids(pid="pid2") | {"workspace_id": "ours"}),
        signed(study, key, prolific=ids() | {"workspace_id": "theirs"}),
        path_to(study, ids() | {"prolific_token": "नहीं"}),
    ]:
        assert "is not valid" in visitor.get(path).text
    assert "is not signed" in visitor.arrive(study).text
    expired = signed(study, key, exp=time.time() - 60)
    assert "has expired" in visitor.get(expired).text
    assert not Participant.objects.exists()

    assert [visitor.get(path).status_code for path in (signed(study, key), expired)] == [302, 302]
    assert Visitor().get(expired).status_code == 403
    assert key_server.requests == 1


def test_a_signed_submission_takes_over_from_a_typed_one_but_earns_no_second_code(key):
    study = study_of(quota=1)
    typed, real = inside(study, session="typed"), Visitor()
    assert real.get(signed(study, key)).status_code == 302
    assert typed.call("campaigns/pilot/next/").status_code == 401
    real.answer()
    assert real.next()["exit"]
    assert "already taken part" in Visitor().get(signed(study, key, ids(session="second"))).text


@pytest.mark.parametrize("fault", [{"status": 500}, {"body": "<html>"}, {"body": '{"keys": []}'}])
def test_a_broken_key_server_gives_a_clear_page_and_is_left_alone_a_while(key, key_server, fault):
    study = study_of(requires_signature=True)
    vars(key_server).update(fault)
    for _ in range(2):
        reply = Visitor().get(signed(study, key))
        assert (reply.status_code, "cannot be checked just now" in reply.text) == (503, True)
    assert key_server.requests == 1


def test_two_people_with_signed_addresses_may_share_a_browser(key):
    study, visitor = study_of(requires_signature=True), Visitor()
    for pid in ("pid1", "pid2"):
        assert visitor.get(signed(study, key, ids(pid))).status_code == 302
    assert Participant.objects.count() == 2
