"""The admins' view of models that the workers train."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts import access
from annotation.reports.lines import loss_chart
from annotation.views.live import render_live
from generation.models import Training
from generation.queue import trainings

SHOWN = 10


@login_required
@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    access.admin(request.user)
    latest = Training.objects.select_related("job").order_by("-pk")[:SHOWN]
    context = {"rows": [(one, trainings.state(one), loss_chart(one.curve)) for one in latest]}
    return render_live(
        request, "monitoring/trainings.html", "monitoring/training_list.html", context
    )


@login_required
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    access.admin(request.user)
    trainings.cancel(get_object_or_404(Training, pk=pk))
    return redirect("trainings")


urlpatterns = [
    path("site/training/", listing, name="trainings"),
    path("site/training/<int:pk>/cancel/", cancel, name="cancel-training"),
]
