import pytest
from django.core.cache import cache
from django.test import Client

from annotation.accounts import credentials


@pytest.fixture(autouse=True)
def no_earlier_guesses():
    cache.clear()


@pytest.fixture
def signed_in():
    def signed_in(member, **options):
        client = Client(**options)
        assert client.get(credentials.new_sign_in_path(member.person)).status_code == 302
        return client

    return signed_in
