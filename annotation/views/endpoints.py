"""The admins' pages for endpoints, and for the tokens that campaigns spend on them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.accounts import access
from annotation.models import Campaign
from annotation.setup import budgets, endpoints
from annotation.views.live import render_live
from annotation.views.routing import Routes
from generation.endpoints.forms import MAX_TOKEN_CAP, EndpointForm
from generation.endpoints.uses import TEST
from generation.models import Endpoint

routes = Routes()


class CapForm(forms.Form):
    campaign = forms.ModelChoiceField(Campaign.objects.order_by("-pk"), to_field_name="slug")
    tokens = forms.IntegerField(required=False, min_value=0, max_value=MAX_TOKEN_CAP)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        field: Any = self.fields["campaign"]
        field.label_from_instance = lambda one: (
            f"{one.title} ({one.slug})" if one.title else one.slug
        )


@routes.form("site/endpoints/", "endpoints")
def listing(request: HttpRequest) -> HttpResponse:
    admin = access.admin(request.user)
    form = EndpointForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        messages.success(request, f"{endpoints.save(form, by=admin)} Press Test to try it.")
        return redirect("endpoints")
    context = {
        "endpoints": [(one, TEST.latest(one.pk)) for one in Endpoint.objects.order_by("name")],
        "spending": endpoints.spending(),
        "form": form,
        "cap_form": CapForm(),
    }
    response = render_live(request, "endpoints/site.html", "endpoints/list.html", context)
    response.status_code = 400 if form.errors else 200
    return response


@routes.form("site/endpoints/<int:pk>/", "endpoint")
def change(request: HttpRequest, pk: int) -> HttpResponse:
    admin = access.admin(request.user)
    data = request.POST if request.method == "POST" else None
    form = EndpointForm(data, instance=get_object_or_404(Endpoint, pk=pk))
    if form.is_valid():
        messages.success(request, endpoints.save(form, by=admin))
        return redirect("endpoints")
    return render(
        request, "endpoints/change.html", {"form": form}, status=400 if form.errors else 200
    )


@routes.post("site/endpoints/<int:pk>/test/", "test-endpoint")
def test(request: HttpRequest, pk: int) -> HttpResponse:
    """By a worker, since only workers need the key and a way to the server."""
    access.admin(request.user)
    TEST.request(get_object_or_404(Endpoint, pk=pk).pk)
    return redirect("endpoints")


@routes.post("site/endpoints/<int:pk>/remove/", "remove-endpoint")
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    admin = access.admin(request.user)
    if endpoint := Endpoint.objects.filter(pk=pk).first():
        messages.success(request, endpoints.remove(endpoint, by=admin))
    return redirect("endpoints")


@routes.post("site/endpoints/cap/", "cap-tokens")
def cap(request: HttpRequest) -> HttpResponse:
    admin = access.admin(request.user)
    if (form := CapForm(request.POST)).is_valid():
        messages.success(request, budgets.set_cap(**form.cleaned_data, by=admin))
    else:
        messages.error(request, "Choose a campaign, and give a whole number of tokens or none.")
    return redirect("endpoints")
