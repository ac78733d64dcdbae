"""The API's frame: who is calling, how bodies are read and documented, and how it refuses."""

from collections.abc import Collection
from typing import Any, cast

import msgspec
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI, errors
from ninja.openapi.schema import OpenAPISchema
from ninja.security import HttpBearer
from pydantic import BaseModel, TypeAdapter

from campaign.access import accounts, seats
from campaign.api import schemas
from campaign.models import ApiToken, Role, Seat
from campaign.web.failures import explain
from diseases.events import records
from diseases.events.errors import Invalid, check_known
from diseases.events.records import Json
from diseases.systems import SYSTEMS

EVENTS = list({cls: None for system in SYSTEMS.values() for cls in system.codec.types.values()})
_bodies: list[type] = []
_encode = msgspec.json.Encoder(enc_hook=BaseModel.model_dump).encode


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | Seat | None:
        """The caller's seat at the campaign in the address or, failing that, whatever else their token is."""
        digest = accounts.digest(token)
        campaign_id = request.resolver_match and request.resolver_match.kwargs.get("campaign_id")
        return (
            (seats.by_token(campaign_id, digest) if campaign_id else None)
            or ApiToken.objects.filter(digest=digest).first()
            or Seat.objects.filter(digest=digest, role__in=seats.GUESTS).first()
        )


def refuse_unknown(request: HttpRequest, parameters: schemas.Parameters) -> None:
    """Ninja passes over a misspelt parameter, which would quietly give the default."""
    for name in request.GET:
        check_known("parameter", name[:60], type(parameters).model_fields)


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        document = super().get_openapi_schema(**options)
        _, bodies = TypeAdapter.json_schemas(
            [(cls, "validation", records.adapter(cls)) for cls in _bodies],
            ref_template="#/components/schemas/{model}",
        )
        document["components"]["schemas"] |= bodies["$defs"]
        return document


api = Api(
    title="Plaguebook",
    version="1",
    description="Get a GM's token with `plaguebook token NAME`. A player's comes with their invitation.",
    auth=Token(),
    urls_namespace="api",
)


def takes(*classes: type) -> Json:
    """Document a body that the view reads itself, as it must when the schema depends on the campaign's system."""
    _bodies.extend(cls for cls in classes if cls not in _bodies)
    choices = [{"$ref": f"#/components/schemas/{cls.__name__}"} for cls in classes]
    body = {"anyOf": choices} if len(choices) > 1 else choices[0]
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": body}}}}


def answers(status: int, shape: object) -> dict[int | frozenset[int], object]:
    return {status: shape, frozenset({401, 403, 404, 409, 413, 422, 503}): schemas.Problem}


def reply(data: object, status: int = 200) -> HttpResponse:
    return HttpResponse(_encode(data), "application/json", status)


def calling_gm(request: HttpRequest) -> User:
    caller = cast("Any", request).auth
    if not isinstance(caller, ApiToken):
        raise PermissionDenied("That needs a GM's token.")
    return caller.user


def seat_at(request: HttpRequest, campaign_id: str, roles: Collection[Role]) -> Seat:
    caller = cast("Any", request).auth
    return seats.allowed(caller if isinstance(caller, Seat) and caller.campaign_id == campaign_id else None, roles)


@api.exception_handler(errors.AuthenticationError)
def _no_token(request: HttpRequest, error: Exception) -> HttpResponse:
    response = reply({"detail": "Send a valid token, as `Authorization: Bearer TOKEN`."}, 401)
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(errors.ValidationError)
def _bad_parameter(request: HttpRequest, error: Any) -> HttpResponse:
    problems = [f"{one['loc'][-1]}: {one['msg'].removeprefix('Value error, ')}." for one in error.errors]
    return _refused(request, Invalid(*problems))


@api.exception_handler(Exception)
@api.exception_handler(Http404)
def _refused(request: HttpRequest, error: Exception) -> HttpResponse:
    failure = explain(error)
    if failure is None:
        raise error
    return reply({"detail": failure.message}, failure.status)
