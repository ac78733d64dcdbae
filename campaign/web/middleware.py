"""What every reply needs: a strict content policy, no caching, and plain words when something is refused."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from campaign.web.error_pages import error_page
from campaign.web.failures import explain

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class PageMiddleware:
    """Sync only and innermost, which has Django run all the middleware in one thread, without a hop for each."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response["Content-Security-Policy"] = POLICY
        response["Cache-Control"] = "no-store"
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        failure = explain(error)
        return error_page(request, failure) if failure else None
