"""Signing in and out."""

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views import csrf
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods

from annotation.accounts import access, admins, credentials, throttling
from annotation.authentication import start_session
from annotation.models import Campaign, Credential, Member, Person, ProlificStudy
from annotation.views import participant_cookie
from annotation.views.account_forms import SignInForm

Purpose = Credential.Purpose
FIRST_PAGES = {"annotator": "annotate", "reviewer": "results", "lead": "overview"}


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    if "secret" in request.POST:
        secret = request.POST["secret"].strip().rstrip("/").rpartition("/")[2]
        return _enter(request, credentials.use(secret, Purpose.API, Purpose.SIGN_IN))
    wants_form = request.POST or "account" in request.GET or request.user.is_authenticated
    if participant_cookie.is_set(request) and not wants_form:
        return render(request, "prolific/signed_out.html", {"next": _next(request)})
    form = SignInForm(request, request.POST or None)
    if not form.is_valid():
        return _page(request, form, status=403 if form.is_bound else 200)
    person = form.get_user()
    assert isinstance(person, Person)
    start_session(request, person)
    return participant_cookie.remove(redirect(_next(request) or landing(person)))


@never_cache
@require_GET
def sign_in_link(request: HttpRequest, secret: str) -> HttpResponse:
    return _enter(request, credentials.use(secret, Purpose.SIGN_IN))


@never_cache
@require_http_methods(["GET", "POST"])
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method == "GET" and request.user.is_authenticated:
        return render(request, "accounts/sign_out.html")
    logout(request)
    return redirect(_next(request) or "sign-in")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in elsewhere changes the CSRF token, so show the sign-in or sign-out form again."""
    if request.path == reverse("sign-out"):
        return redirect("sign-out")
    if request.path == reverse("sign-in"):
        messages.error(request, "That page was out of date, or cookies are off. Please try again.")
        return redirect(request.get_full_path())
    return csrf.csrf_failure(request, reason)


def first_page(member: Member) -> str:
    return reverse(FIRST_PAGES[member.role], args=[member.campaign.slug])


def landing(person: Person) -> str:
    match list(access.memberships(person).exclude(campaign__state=Campaign.State.ARCHIVED)):
        case [member]:
            return first_page(member)
    return reverse("home")


def _enter(request: HttpRequest, credential: Credential | None) -> HttpResponse:
    if credential is None:
        throttled = throttling.wrong_link(request)
        return throttled or _page(request, SignInForm(request), status=403, refused=True)
    start_session(request, credential.person, credential)
    return participant_cookie.remove(redirect(_next(request) or landing(credential.person)))


def _page(
    request: HttpRequest, form: SignInForm, *, status: int, refused: bool = False
) -> HttpResponse:
    context = {
        "form": form,
        "refused": refused,
        "next": _next(request),
        "has_admin": admins.current().exists(),
        # Asked of the whole site, so that the page does not reveal which campaigns exist.
        "has_study": ProlificStudy.objects.exists(),
    }
    return render(request, "accounts/sign_in.html", context, status=status)


def _next(request: HttpRequest) -> str:
    """The page to go on to, if it is one of Panch's own."""
    target = request.POST.get("next") or request.GET.get("next", "")
    is_safe = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return target if is_safe else ""


urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-in/<slug:secret>/", sign_in_link, name="sign-in-link"),
    path("sign-out/", sign_out, name="sign-out"),
]
