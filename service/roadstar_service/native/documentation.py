"""The API's description, with examples that work on the graph at hand, and Swagger UI to try them in."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from starlette.staticfiles import StaticFiles

from roadstar.api.parsing import parse
from roadstar.api.queries import NearestQuery
from roadstar.engine import Engine
from roadstar.samples.trips import example_trace, example_trip
from roadstar_service.dispatch.dependencies import ThisService
from roadstar_service.http.replies import Reply, json_reply
from roadstar_service.native.openapi import document_of, operations_of

router = APIRouter(include_in_schema=False)
PATHS = _PAGE, _DOCUMENT = "/docs", "/openapi.json"

_FILES = "docs/swagger"  # Like every address in the page it is relative, so that it works behind a path prefix.
_EXAMPLE_BOX_DEGREES = 0.01
_EXAMPLE_KMH, _EXAMPLE_TTL_S = 20, 60


def add_swagger_files(api: FastAPI) -> None:
    api.mount(f"/{_FILES}", StaticFiles(packages=[("fastapi_offline", "static")]))


@router.get(_PAGE)
async def swagger_page() -> Response:
    return get_swagger_ui_html(
        openapi_url=_DOCUMENT.removeprefix("/"),
        title="Roadstar API",
        swagger_js_url=f"{_FILES}/swagger-ui-bundle.js",
        swagger_css_url=f"{_FILES}/swagger-ui.css",
        swagger_favicon_url=f"{_FILES}/favicon.png",
        swagger_ui_parameters={"validatorUrl": None},
    )


@router.get(_DOCUMENT)
async def openapi_document(request: Request, service: ThisService) -> Reply:
    engine = await service.dispatcher.engine()
    return await service.dispatcher.answer_slowly(lambda: json_reply(_with_examples(document_of(request.app), engine)))


def _with_examples(document: dict[str, Any], engine: Engine) -> dict[str, Any]:
    trip = start, end = example_trip(engine)
    (road,) = engine.nearest(parse(NearestQuery, {"point": start, "radius_m": None}))
    trace = example_trace(engine, trip)
    bodies = {
        "/v1/route": {"points": trip, "algorithm": "astar"},
        "/v1/trip": {"points": [start, end, trace[len(trace) // 2]]},
        "/v1/match": {"points": trace},
        "/v1/table": {"sources": [start], "destinations": trip},
        "/v1/isochrone": {"point": start, "limits_s": [120, 300]},
        "/v1/traffic": {"speeds": [{"way": road.way_id, "kmh": _EXAMPLE_KMH, "ttl_s": _EXAMPLE_TTL_S}]},
    }
    bodies |= {f"{path}.gpx": bodies[path] for path in ("/v1/route", "/v1/trip")}
    table = f"way,kmh,ttl_s\n{road.way_id},{_EXAMPLE_KMH},{_EXAMPLE_TTL_S}\n"
    for path, body in bodies.items():
        for operation in document["paths"][path].values():
            for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
                content["example"] = table if media_type == "text/csv" else body

    west, south = start
    box = [west, south, min(west + _EXAMPLE_BOX_DEGREES, 180), min(south + _EXAMPLE_BOX_DEGREES, 90)]
    numbers = {"from": start, "to": end, "point": start, "bbox": box}
    for operation in operations_of(document):
        for parameter in operation.get("parameters", []):
            if parameter["name"] in numbers:
                parameter["example"] = ",".join(map(str, numbers[parameter["name"]]))
    return document
