"""Declare a page together with its address, its methods and who may see it."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.http import require_http_methods

from annotation.accounts.access import Gate

View = Callable[..., HttpResponseBase]


class Routes:
    """One file's pages. All need a login.

    With a gate, a page lies under a campaign's address. The gate refuses anyone who may not see
    it, and otherwise gives the view its second argument: the campaign or the member. Its
    template gets `campaign` in either case.
    """

    def __init__(self, gate: Gate | None = None) -> None:
        self.gate = gate
        self.patterns: list[URLPattern] = []
        self.get = partial(self._add, ["GET", "HEAD"])
        self.post = partial(self._add, ["POST"])
        self.form = partial(self._add, ["GET", "HEAD", "POST"])

    def _add(
        self, methods: Sequence[str], route: str, name: str, *, gate: Gate | None = None
    ) -> Callable[[View], View]:
        gate = gate or self.gate

        def add(view: View) -> View:
            @login_required
            @require_http_methods(methods)
            @wraps(view)
            def guarded(request: HttpRequest, **named: Any) -> HttpResponseBase:
                if not gate:
                    return view(request, **named)
                let_in = gate(request.user, named.pop("slug"))
                request.campaign = getattr(let_in, "campaign", let_in)  # type: ignore[attr-defined]
                return view(request, let_in, **named)

            address = f"campaigns/<slug:slug>/{route}" if gate else route
            self.patterns.append(path(address, guarded, name=name))
            return view

        return add


def campaign_context(request: HttpRequest) -> dict[str, Any]:
    return {"campaign": getattr(request, "campaign", None)}
