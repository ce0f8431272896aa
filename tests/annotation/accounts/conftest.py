import pytest
from django.test import override_settings


@pytest.fixture(autouse=True)
def quick_hashing():
    with override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"]):
        yield
