"""The admins' view of models that the workers train."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.accounts import access
from annotation.reports.lines import loss_chart
from annotation.views.live import render_live
from annotation.views.routing import Routes
from generation.models import Training
from generation.queue import trainings

SHOWN = 10
routes = Routes()


@routes.get("site/training/", "trainings")
def listing(request: HttpRequest) -> HttpResponse:
    access.admin(request.user)
    latest = Training.objects.select_related("job").order_by("-pk")[:SHOWN]
    context = {"rows": [(one, trainings.state(one), loss_chart(one.curve)) for one in latest]}
    return render_live(
        request, "monitoring/trainings.html", "monitoring/training_list.html", context
    )


@routes.post("site/training/<int:pk>/cancel/", "cancel-training")
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    access.admin(request.user)
    trainings.cancel(get_object_or_404(Training, pk=pk))
    return redirect("trainings")
