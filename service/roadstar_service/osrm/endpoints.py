"""All of OSRM's services but tiles. OSRM's URLs have a grammar of their own, so one route takes them all."""

from fastapi import APIRouter, Request
from starlette.convertors import PathConvertor, register_url_convertor

from roadstar_service.dispatch.dependencies import ThisService
from roadstar_service.http.replies import Reply
from roadstar_service.http.requests import url_bytes
from roadstar_service.osrm.errors import OsrmError
from roadstar_service.osrm.services import SERVICES
from roadstar_service.osrm.wire import PATH_PATTERN, endpoint_name, read_call


class _OsrmPath(PathConvertor):
    regex = PATH_PATTERN


register_url_convertor("osrm", _OsrmPath())
router = APIRouter(include_in_schema=False)


@router.api_route("/{target:osrm}", methods=["GET", "POST"])
async def answer(request: Request, service: ThisService) -> Reply:
    scope, settings, dispatcher = request.scope, service.settings, service.dispatcher
    name = endpoint_name(scope["path"])
    if name == "/tile/v1":
        raise OsrmError("NotImplemented", "Roadstar has route, table, nearest, match and trip, but not tile.")
    is_post = scope["method"] == "POST"
    intake = service.trace_intake if name == "/match/v1" else service.query_intake
    body = await intake.read_body(request) if is_post else b""
    engine = await dispatcher.engine()
    size_bytes = url_bytes(scope) + len(body)
    # An unknown service never reaches its stand-in: `read_call` refuses it, after any fault in the URL.
    translate, respond, _ = SERVICES.get(name or "", SERVICES["/route/v1"])
    translated = await dispatcher.read(size_bytes, lambda: translate(engine, read_call(scope, body, settings)))
    return await respond(dispatcher, engine, translated)
