from datetime import timedelta

from django.contrib.sessions.models import Session
from django.test import Client, override_settings
from django.utils import timezone

from annotation.models import Person
from tests.support.people import is_signed_in

# Stored by commit 461bb44 when "asha" signed in with a password, under this secret key.
SECRET_KEY = "a-key-for-this-test-only"
HASH = "pbkdf2_sha256$1000000$2CPQVpaXp7EMMzxDHEor78$h6BffQ7A4BoSCgkHX15cLnLlxuQXrfsfDSC4wFdPLKs="
COOKIE = "0a0avzqi7enip0mtd3uri865nu0je46n"
SESSION_DATA = (
    ".eJxVjU0OwiAQhe_C2hgo7ZS69ATegEyHwRKbwRQaF8a720YXunx_33sqj2ud_Fp48SmokzLq8OuNSDeWPUCRXLGmLMc9Z"
    "qmJPvKCpTzyEs7f7h9gwjJta9J9YNahjQ4s2AE6CKM2jJ1tWmqMNUyRKDoT9dg30EYYOmfRgQsmYNyg-c6S5Opr3l7USdZ"
    "5fr0BOe9Aqw:1xibPI:ORStI9xJi2LDUcUil51nLuEuhvOFQS1ubTgcMLjZGMM"
)


@override_settings(SECRET_KEY=SECRET_KEY)
def test_a_login_from_an_earlier_version_works_while_its_account_is_active(sqlite):
    Person.objects.create(pk=1, username="asha", password=HASH)
    tomorrow = timezone.now() + timedelta(days=1)
    Session.objects.create(pk=COOKIE, session_data=SESSION_DATA, expire_date=tomorrow)
    client = Client()
    client.cookies["panch_session"] = COOKIE
    assert "asha" in client.get("/account/").text
    Person.objects.update(is_active=False)
    assert not is_signed_in(client)
