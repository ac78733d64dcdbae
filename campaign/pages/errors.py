"""A refusal as a page or, to htmx, as text that is shown beside the form while its typing stays put."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from campaign.failures import explain


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))  # An error may come before the middleware that sets it.


def error_page(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    if is_htmx(request):
        return HttpResponse(message, "text/plain; charset=utf-8", status)
    return render(request, "error.html", {"message": message, "status": status}, status=status)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(
        request, 403, "That form had gone stale, or came from another site. Reload the page and try again."
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Plain text, since the usual cause is a host name under which no page can be served.
    message = "Bad request. If you reach Plaguebook by this address, start it with --lan or set PLAGUEBOOK_URL."
    return HttpResponse(message, "text/plain", 400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    failure = explain(Http404())
    assert failure
    return error_page(request, *failure)


def crashed(request: HttpRequest) -> HttpResponse:
    return error_page(request, 500, "Something went wrong in Plaguebook. The server's console says what.")
