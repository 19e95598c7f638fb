"""What FastAPI cannot tell from the routes: the bodies that dependencies read, and problems."""

import json
from collections.abc import Iterator
from typing import Any

from fastapi import FastAPI
from fastapi.encoders import jsonable_encoder
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from roadstar.api.queries import IsochroneQuery, RouteQuery, TableQuery, TripQuery
from roadstar.api.traces import MatchQuery
from roadstar.api.traffic import TrafficUpdate
from roadstar_service.http import problems
from roadstar_service.native.schema import Problem

_DEFAULT_KEY = "x-default"
_REFERENCE = "#/components/schemas/{model}"
_REFERENCED_MODELS = (RouteQuery, TripQuery, MatchQuery, TableQuery, IsochroneQuery, TrafficUpdate, Problem)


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


def document_of(api: FastAPI) -> dict[str, Any]:
    """A new copy each time."""
    document: dict[str, Any] = jsonable_encoder(api.openapi())
    _, referenced = models_json_schema([(model, "validation") for model in _REFERENCED_MODELS], ref_template=_REFERENCE)
    bodies = jsonable_encoder(referenced["$defs"], exclude_none=True)
    document["components"]["schemas"] |= bodies
    for model in bodies.values():
        for field in model["properties"].values():
            _move_default(field, described=field)
    for operation in operations_of(document):
        _add_summary(operation)
        for parameter in operation.get("parameters", []):
            _move_default(parameter["schema"], described=parameter)
    return document


def operations_of(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    return (operation for operations in document["paths"].values() for operation in operations.values())


def _move_default(schema: dict[str, Any], described: dict[str, Any]) -> None:
    """Generators take a field with a `default` for one that is required, or always send it.

    Sending it is not the same as leaving it out: `weight` selects A*, and `metric` overrides that of `limits_m`.
    """
    if "default" in schema:
        default = schema[_DEFAULT_KEY] = schema.pop("default")
        described["description"] = f"{described.get('description', '')} Default: `{json.dumps(default)}`.".strip()


def _add_summary(operation: dict[str, Any]) -> None:
    """From the first line of its docstring. FastAPI would use the name of the function."""
    summary, _, details = operation["description"].partition("\n")
    operation["summary"] = summary.rstrip(".")
    operation["description"] = details.strip() or summary
