from django.contrib.auth.views import LogoutView
from django.urls import include, path

from annotation import api
from annotation.views import (
    accounts,
    annotators,
    codemix,
    disputes,
    export,
    generation,
    gold,
    guidelines,
    lifecycle,
    log,
    overview,
    prolific,
    sets,
    site_status,
    translation,
    vote_import,
    work,
)

api_routes = [
    path("campaigns/<slug:slug>/next/", api.next_assignment),
    path("campaigns/<slug:slug>/last/", api.last_answer),
    path("assignments/<int:pk>/", api.assignment_detail),
    path("assignments/<int:pk>/reveal/", api.reveal),
    path("assignments/<int:pk>/submit/", api.submit),
    path("assignments/<int:pk>/draft/", api.draft),
    path("assignments/<int:pk>/draft/discard/", api.discard_draft),
    path("assignments/<int:pk>/renew/", api.renew),
    path("assignments/<int:pk>/skip/", api.skip),
    path("assignments/<int:pk>/flag/", api.flag),
]
campaign_pages = [
    *overview.urlpatterns,
    path("results/", work.results_page, name="results"),
    *vote_import.urlpatterns,
    path("annotate/", work.annotate, name="annotate"),
    *sets.urlpatterns,
    *annotators.urlpatterns,
    *disputes.urlpatterns,
    *gold.urlpatterns,
    path("log/", log.campaign_log, name="log"),
    path("translations/<int:pk>/review/", translation.review, name="review"),
    path("settings/", translation.settings, name="settings"),
    path("feedback/", translation.feedback, name="feedback"),
    *codemix.urlpatterns,
    *guidelines.urlpatterns,
    *lifecycle.urlpatterns,
    path("export/<slug:name>.<slug:format>", export.export, name="export"),
    *generation.urlpatterns,
]
urlpatterns = [
    path("", work.home, name="home"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-in/<slug:secret>/", accounts.sign_in_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("site/log/", log.site_log, name="site-log"),
    *prolific.urlpatterns,
    *site_status.urlpatterns,
    path("campaigns/<slug:slug>/", include(campaign_pages)),
    path("api/v1/", include(api_routes)),
]
