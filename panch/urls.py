from django.urls import include, path

from annotation.api import errors
from panch.observing import views

urlpatterns = [
    path("healthz", views.healthz),
    path("metrics", views.metrics),
    path("", include("annotation.urls")),
]
handler400, handler404, handler500 = errors.bad_request, errors.not_found, errors.server_error
