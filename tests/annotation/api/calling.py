"""Call the API with a token. Every reply is checked against the schema on its way back."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from jsonschema import Draft202012Validator

from annotation.accounts import credentials
from annotation.api import schema
from tests.support.people import lead_of

ROOT = "/api/v1/"


class Api:
    """A path is under the campaign's address, unless it begins with a slash."""

    def __init__(self, person, slug="pilot"):
        self.client = Client(
            headers={"Authorization": f"Token {credentials.new_api_token(person)}"}
        )
        self.slug = slug

    def address(self, path):
        return ROOT + (path[1:] if path.startswith("/") else f"campaigns/{self.slug}/{path}")

    def send(self, method, path, body=None):
        call = getattr(self.client, method.lower())
        if body is None:
            return as_described(call(self.address(path)))
        return as_described(call(self.address(path), body, content_type="application/json"))

    def __call__(self, method, path, body=None):
        reply = self.send(method, path, body)
        assert reply.status_code < 300, reply.content
        return None if reply.status_code == 204 else reply.json()

    def get(self, path):
        return self("GET", path)

    def post(self, path, **body):
        return self("POST", path, body)

    def rows(self, path):
        return self.get(path)["results"]

    def download(self, path):
        reply = self.client.get(self.address(path), headers={"Accept": "text/csv"})
        assert reply.status_code == 200
        return b"".join(reply).decode("utf-8-sig")

    def refusal(self, method, path, body=None):
        reply = self.send(method, path, body)
        assert list(reply.json()) == ["detail"]
        return reply.status_code, reply.json()["detail"]

    def upload(self, text, to="uploads/", name="news.csv", **fields):
        body = {"file": SimpleUploadedFile(name, text.encode()), **fields}
        return as_described(self.client.post(self.address(to), body)).json()


def as_lead(campaign):
    return Api(lead_of(campaign).person, campaign.slug)


def as_described(reply):
    document, request = schema.generated(), reply.wsgi_request
    route = re.sub(r"<\w+:(\w+)>", r"{\1}", request.resolver_match.route).replace("{pk}", "{id}")
    responses = document["paths"][f"/{route}"][request.method.lower()]["responses"]
    described = responses["4XX" if 400 <= reply.status_code < 500 else str(reply.status_code)]
    if content := described.get("content", {}).get("application/json"):
        whole = content["schema"] | {"components": document["components"]}
        Draft202012Validator(whole).validate(reply.json())
    return reply
