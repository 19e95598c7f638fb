"""FastAPI's exception handlers: a failure of an endpoint becomes a reply in its dialect."""

from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from roadstar.core.errors import InvalidRequestError, RoadstarError, explain_faults
from roadstar_service.http.replies import Reply
from roadstar_service.native import problems
from roadstar_service.native.endpoints import METHODS
from roadstar_service.osrm import errors as osrm_errors
from roadstar_service.osrm.wire import is_osrm_path

_QUOTED_PATH_CHARACTERS = 100


async def refuse(request: Request, error: Exception) -> Reply:
    if not isinstance(error, RoadstarError):
        error = RoadstarError("The server failed. Its log has the details.")
    return osrm_errors.refuse(error) if is_osrm_path(request.scope["path"]) else problems.refuse(error)


async def refuse_parameters(request: Request, error: RequestValidationError) -> Reply:
    faults = [fault | {"loc": fault["loc"][1:]} for fault in error.errors()]  # Each location starts with "query".
    return await refuse(request, InvalidRequestError(explain_faults(faults)))


async def refuse_path(request: Request, error: HTTPException) -> Reply:
    path = request.scope["path"]
    code = "method_not_allowed" if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED else "not_found"
    detail = f"There is no {request.method} {path[:_QUOTED_PATH_CHARACTERS]}. See /docs."
    reply = problems.problem(error.status_code, code, detail)
    # Starlette would name the methods of only the first route with this path.
    reply.headers.update({"Allow": ", ".join(METHODS[path])} if path in METHODS else error.headers or {})
    return reply
