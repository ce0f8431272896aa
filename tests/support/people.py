"""People with passwords, and what they do with links."""

import re

from django.test import Client

from annotation.accounts import admins, members, people
from annotation.models import AuditEntry

PASSWORD, NEW_PASSWORD = "monsoon in june", "winter in march"


def account(name):
    return people.register(people.unsaved(name, PASSWORD))


def admin(name="root"):
    person = account(name)
    admins.set_admin(person, True, by=None)
    return person


def lead_of(campaign, name="lead"):
    return members.add(campaign, name, role="lead")


def client_of(person, **options):
    client = Client(**options)
    client.force_login(person)
    return client


def is_signed_in(client):
    return client.get("/").status_code == 200


def sign_in(name, password=PASSWORD, *, path="/sign-in/", **options):
    return Client(**options).post(path, {"username": name, "password": password})


def twice(password):
    return {"new_password1": password, "new_password2": password}


def join(link, name, password=PASSWORD):
    return Client().post(link, {"username": name, **twice(password)})


def secret_on(page):
    return re.search(r'id="secret-1" value="([^"]+)"', page.text)[1]


def opens_api(token):
    reply = Client().get("/api/v1/assignments/0/", headers={"Authorization": f"Token {token}"})
    return {404: True, 401: False}[reply.status_code]


def log():
    return list(AuditEntry.objects.order_by("pk").values_list("actor__username", "action"))
