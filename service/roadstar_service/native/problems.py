"""Errors as problem documents (RFC 9457)."""

from http import HTTPStatus

from roadstar.core.errors import RoadstarError
from roadstar_service.http.replies import STATUS_HEADERS, Reply
from roadstar_service.rendering.json_text import to_json

MEDIA_TYPE = "application/problem+json"
STATUSES = {
    "invalid_request": 422,
    "no_road_nearby": 422,
    "no_route": 422,
    "search_limit": 422,
    "unauthorized": 401,
    "too_large": 413,
    "overloaded": 503,
    "unavailable": 503,
}


def problem(status: int, code: str, detail: str) -> Reply:
    detail = detail.encode(errors="replace").decode()  # It may quote a lone surrogate from the request.
    document = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": code,
        "detail": detail,
    }
    headers = ((b"content-type", MEDIA_TYPE.encode()), *STATUS_HEADERS.get(status, ()))
    return Reply([to_json(document)], status, headers)


def refuse(error: RoadstarError) -> Reply:
    return problem(STATUSES.get(error.code, 500), error.code, str(error))
