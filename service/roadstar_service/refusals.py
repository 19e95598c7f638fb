"""FastAPI's exception handlers: a failure of an endpoint becomes a reply in its dialect."""

from dataclasses import dataclass
from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from roadstar.core.errors import InvalidRequestError, RoadstarError, TooLargeError, explain_faults
from roadstar_service.errors import ClientLeftError
from roadstar_service.http import problems
from roadstar_service.http.replies import Refusal
from roadstar_service.http.requests import MAX_NATIVE_URL_BYTES, MAX_URL_BYTES, limit_url
from roadstar_service.native.endpoints import METHODS
from roadstar_service.osrm import errors as osrm_errors
from roadstar_service.osrm.wire import is_osrm_path

_QUOTED_PATH_CHARACTERS = 100
_CLIENT_LEFT = 499  # as nginx logs it


async def refuse(request: Request, error: Exception) -> Refusal:
    if not isinstance(error, RoadstarError):
        error = RoadstarError("The server failed. Its log has the details.")
    if isinstance(error, ClientLeftError):
        return _noted(request, Refusal({"code": error.code}, _CLIENT_LEFT))
    return _noted(request, osrm_errors.refuse(error) if is_osrm_path(request.scope["path"]) else problems.refuse(error))


async def refuse_parameters(request: Request, error: RequestValidationError) -> Refusal:
    faults = [fault | {"loc": fault["loc"][1:]} for fault in error.errors()]  # Each location starts with "query".
    return await refuse(request, InvalidRequestError(explain_faults(faults)))


async def refuse_path(request: Request, error: HTTPException) -> Refusal:
    path = request.scope["path"]
    is_wrong_method = error.status_code == HTTPStatus.METHOD_NOT_ALLOWED
    detail = f"There is no {request.method} {path[:_QUOTED_PATH_CHARACTERS]}. See /docs."
    refusal = problems.problem(error.status_code, "method_not_allowed" if is_wrong_method else "not_found", detail)
    if is_wrong_method:
        # Starlette would name the methods of only the first route with this path.
        methods = {*(METHODS.get(path) or (error.headers or {}).get("Allow", "GET").split(", "))}
        refusal.headers["Allow"] = ", ".join(sorted(methods | {"HEAD"} if "GET" in methods else methods))
    return _noted(request, refusal)


def _noted(request: Request, refusal: Refusal) -> Refusal:
    request.state.error_code = refusal.code  # for the log and the metrics
    return refusal


@dataclass
class UrlLimit:
    """Not a dependency, since FastAPI parses the whole query string before it runs the first of those."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http":
                limit_url(scope, MAX_URL_BYTES if is_osrm_path(scope["path"]) else MAX_NATIVE_URL_BYTES)
        except TooLargeError as error:
            refusal = await refuse(Request(scope), error)
            return await refusal(scope, receive, send)
        return await self.app(scope, receive, send)
