"""A refusal as a page or, to htmx, as text that is shown beside the form while its typing stays put."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import REASON_NO_CSRF_COOKIE
from django.shortcuts import render

from campaign.web.failures import NOT_FOUND, Failure, explain

_HEADINGS = {403: "Not open to you", 404: "Nothing here"}


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))  # An error may come before the middleware that sets it.


def error_page(request: HttpRequest, failure: Failure) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": failure.message}, status=failure.status)
    if is_htmx(request):
        return HttpResponse(failure.message, "text/plain; charset=utf-8", failure.status)
    heading = _HEADINGS.get(failure.status, "That did not work")
    return render(request, "error.html", {"heading": heading, "message": failure.message}, status=failure.status)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith("Origin checking failed"):
        origin = request.headers["Origin"][:200]
        message = (
            f"That form came from {origin}, which Plaguebook does not know as its own address. "
            f"If it is, start the server with PLAGUEBOOK_URL={origin}"
        )
    elif reason == REASON_NO_CSRF_COOKIE:
        message = "Your browser sent no cookie. Allow cookies for this site, then reload the page."
    else:
        message = "That form had gone stale. Reload the page and try again."
    return error_page(request, Failure(403, message))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Plain text, since the usual cause is a host name under which no page can be served.
    message = "Bad request. If you reach Plaguebook by this address, start it with --lan or set PLAGUEBOOK_URL."
    return HttpResponse(message, "text/plain", 400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, NOT_FOUND)


def crashed(request: HttpRequest) -> HttpResponse:
    """Also for what fails in middleware, such as keeping an upload on a full disk."""
    crash = Failure(500, "Something went wrong in Plaguebook. The server's console says what.")
    return error_page(request, explain(sys.exception()) or crash)
