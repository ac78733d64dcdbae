"""A refusal as a page or, to htmx, as text that is shown beside the form while its typing stays put."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from campaign.web.failures import NOT_FOUND, Failure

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
    message = "That form had gone stale, or came from another site. Reload the page and try again."
    return error_page(request, Failure(403, message))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Plain text, since the usual cause is a host name under which no page can be served.
    message = "Bad request. If you reach Plaguebook by this address, start it with --lan or set PLAGUEBOOK_URL."
    return HttpResponse(message, "text/plain", 400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, NOT_FOUND)


def crashed(request: HttpRequest) -> HttpResponse:
    return error_page(request, Failure(500, "Something went wrong in Plaguebook. The server's console says what."))
