"""What an admin may give for an endpoint, on a page or to `panch endpoint`."""

import json
import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.validators import URLValidator

from generation.endpoints.items import REPLY_LIMITS
from generation.endpoints.uses import TEST
from generation.models import Endpoint

MAX_CONCURRENCY, MAX_TIMEOUT_SECONDS, MAX_TOKEN_CAP = 256, 540, 10**15
SET_BY_PANCH = ("model", "messages", "stream", "n")
VARIABLE = re.compile(r"[A-Z][A-Z0-9_]*")
# An admin who has only a browser must not be able to have these sent to a server.
SITE_SECRET = re.compile(r"PANCH_(SECRET_KEY|PROMETHEUS_TOKEN)|(DATABASE|REDIS)_URL|.*PASSWORD.*")


class EndpointForm(forms.ModelForm):  # type: ignore[type-arg]
    url = forms.CharField(
        label="Address",
        max_length=URLValidator.max_length,
        help_text="As the workers reach it, such as http://localhost:11434/v1 for Ollama.",
    )
    model = forms.CharField(max_length=200, help_text="As the server names it. It cannot change.")
    concurrency = forms.IntegerField(
        label="Requests at once",
        min_value=1,
        max_value=MAX_CONCURRENCY,
        initial=4,
        help_text="For each job.",
    )
    timeout_seconds = forms.IntegerField(
        label="Seconds to wait for a reply",
        min_value=1,
        max_value=MAX_TIMEOUT_SECONDS,
        initial=180,
        help_text="A request is tried four times.",
    )
    token_cap = forms.IntegerField(
        label="Most tokens for each campaign",
        required=False,
        min_value=0,
        max_value=MAX_TOKEN_CAP,
        help_text="Left empty, there is no cap.",
    )

    class Meta:
        model = Endpoint
        fields = (
            *("name", "url", "model", "key_env"),
            *("concurrency", "timeout_seconds", "token_cap", "parameters"),
        )
        labels = {"key_env": "Variable that holds the key", "parameters": "Extra parameters"}
        help_texts = {
            "name": "What leads choose it by.",
            "key_env": "The name of an environment variable of the workers, and not the key.",
            "parameters": 'JSON for each request, such as {"seed": 1}. A null takes one out.',
        }
        widgets = {"parameters": forms.Textarea(attrs={"rows": 2})}

    def __init__(self, *given: Any, **named: Any) -> None:
        super().__init__(*given, **named)
        self.label_suffix = ""
        if self.instance.pk:  # stored work names both
            del self.fields["name"], self.fields["model"]

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"].rstrip("/").removesuffix("/chat/completions")
        try:
            parts = urlsplit(url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address or not url.isprintable() or " " in url:
            raise forms.ValidationError("Give an address such as http://localhost:11434/v1.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise forms.ValidationError(
                "The address is stored, so it may hold no password and no query. "
                "Name the variable that holds the key instead."
            )
        return url

    def clean_key_env(self) -> str:
        name: str = self.cleaned_data["key_env"]
        if name and not VARIABLE.fullmatch(name):
            self.data = {**dict(self.data.items()), self.add_prefix("key_env"): ""}  # may be a key
            raise forms.ValidationError("Give a variable’s name, such as LAB_API_KEY, not the key.")
        if SITE_SECRET.fullmatch(name):
            raise forms.ValidationError("That variable holds one of the site’s own secrets.")
        return name

    def clean_parameters(self) -> dict[str, Any]:
        given = self.cleaned_data["parameters"] or {}
        try:
            is_storable = "\\u0000" not in json.dumps(given, ensure_ascii=False, allow_nan=False)
        except ValueError:
            is_storable = False
        if not (isinstance(given, dict) and is_storable):
            raise forms.ValidationError('Give a JSON object, such as {"seed": 1}.')
        if own := [name for name in SET_BY_PANCH if name in given]:
            raise forms.ValidationError(f"Panch sets {own[0]} itself.")
        for name in REPLY_LIMITS:
            if (limit := given.get(name)) is not None and not (type(limit) is int and limit > 0):
                raise forms.ValidationError(f"{name} is a whole number above 0, or null.")
        return given

    def save(self, commit: bool = True) -> Any:
        if {"url", "key_env", "parameters"} & set(self.changed_data):
            self.instance.test_result = self.instance.tested_at = None
            TEST.cancel(self.instance.pk or 0)
        return super().save(commit)
