"""Errors as problem documents (RFC 9457)."""

from http import HTTPStatus
from typing import Literal, TypeAlias

from roadstar.core.errors import RoadstarError
from roadstar_service.http.replies import Refusal

MEDIA_TYPE = "application/problem+json"
# What an endpoint may answer.
STATUSES = {
    "invalid_request": 422,
    "no_road_nearby": 422,
    "no_route": 422,
    "no_match": 422,
    "search_limit": 422,
    "unauthorized": 401,
    "timeout": 408,
    "too_large": 413,
    "overloaded": 503,
    "unavailable": 503,
}
Code: TypeAlias = Literal[*STATUSES, "not_found", "method_not_allowed", "error"]  # type: ignore[valid-type]


def problem(status: int, code: str, detail: str) -> Refusal:
    document = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": code,
        "detail": detail.encode(errors="replace").decode(),  # It may quote a lone surrogate from the request.
    }
    return Refusal(document, status, MEDIA_TYPE)


def refuse(error: RoadstarError) -> Refusal:
    return problem(STATUSES.get(error.code, 500), error.code, str(error))
