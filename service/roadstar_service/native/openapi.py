"""What FastAPI cannot tell from the routes: the bodies that dependencies read, problems, and working examples."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.encoders import jsonable_encoder
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from roadstar.api.queries import IsochroneQuery, RouteQuery, TableQuery
from roadstar.api.traffic import TrafficUpdate
from roadstar.samples.trips import example_trip
from roadstar_service.dispatch.dependencies import ThisService
from roadstar_service.native import problems
from roadstar_service.native.schema import Problem

router = APIRouter(include_in_schema=False)

_REFERENCE = "#/components/schemas/{model}"
_REFERENCED_MODELS = (RouteQuery, TableQuery, IsochroneQuery, TrafficUpdate, Problem)
_EXAMPLE_BOX_DEGREES = 0.01


def _content(model: type[BaseModel]) -> dict[str, Any]:
    assert model in _REFERENCED_MODELS
    return {"schema": {"$ref": _REFERENCE.format(model=model.__name__)}}


def request_body(model: type[BaseModel], *, csv_columns: str | None = None) -> dict[str, Any]:
    """A route's `openapi_extra`."""
    content = {"application/json": _content(model)}
    if csv_columns:
        content["text/csv"] = {"schema": {"type": "string", "description": csv_columns}}
    return {"requestBody": {"content": content, "required": True}}


PROBLEM_RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {
        "description": ", ".join(code for code, its_status in problems.STATUSES.items() if its_status == status),
        "content": {problems.MEDIA_TYPE: _content(Problem)},
    }
    for status in problems.STATUSES.values()
}


@router.get("/docs")
def swagger_page() -> Response:
    return get_swagger_ui_html(openapi_url="openapi.json", title="Roadstar API")


@router.get("/openapi.json")
def openapi_document(request: Request, service: ThisService) -> Response:
    document = jsonable_encoder(request.app.openapi())  # A copy, since the examples go with the graph.
    _, referenced = models_json_schema([(model, "validation") for model in _REFERENCED_MODELS], ref_template=_REFERENCE)
    document["components"]["schemas"] |= jsonable_encoder(referenced["$defs"], exclude_none=True)
    _add_summaries(document)
    _add_examples(document, example_trip(service.live.engine()))
    return JSONResponse(document)


def _add_summaries(document: dict[str, Any]) -> None:
    """From the first line of each docstring. FastAPI would use the name of the function."""
    for operations in document["paths"].values():
        for operation in operations.values():
            summary, _, details = operation["description"].partition("\n")
            operation["summary"] = summary.rstrip(".")
            operation["description"] = details.strip() or summary


def _add_examples(document: dict[str, Any], trip: list[list[float]]) -> None:
    start, end = trip
    bodies = {
        "/v1/route": {"points": trip, "algorithm": "astar"},
        "/v1/table": {"sources": [start], "destinations": trip},
        "/v1/isochrone": {"point": start, "limits_s": [120, 300]},
    }
    for path, body in bodies.items():
        document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["example"] = body

    west, south = start
    box = [west, south, min(west + _EXAMPLE_BOX_DEGREES, 180), min(south + _EXAMPLE_BOX_DEGREES, 90)]
    numbers = {"from": start, "to": end, "point": start, "bbox": box}
    for operations in document["paths"].values():
        for parameter in operations.get("get", {}).get("parameters", []):
            if parameter["name"] in numbers:
                parameter["example"] = ",".join(map(str, numbers[parameter["name"]]))
