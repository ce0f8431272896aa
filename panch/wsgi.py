from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

_django = get_wsgi_application()
reverse("home")  # imports every view now, and not within someone's first request


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    if settings.SECURE_SSL_REDIRECT:
        # Behind a proxy that does not say, the redirect to https would go round for ever.
        environ.setdefault("HTTP_X_FORWARDED_PROTO", "https")
    return _django(environ, start_response)
