"""The query strings of GET requests. They hold the options of a query that need no nesting."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, WithJsonSchema, create_model

from roadstar.queries.models import NearestQuery, RouteQuery
from roadstar.queries.parsing import Options
from roadstar.queries.points import Point

TextPoint = Annotated[Point, WithJsonSchema({"type": "string"}), Field(description="lon,lat")]
_NESTED = {"points", "point", "radiuses_m", "bearings", "approaches", "pass_through", "avoid", "vehicle"}


def _scalar_options(query: type[BaseModel]) -> dict[str, Any]:
    return {name: (field.annotation, field) for name, field in query.model_fields.items() if name not in _NESTED}


class _Trip(Options):
    start: Annotated[TextPoint, Field(alias="from")]
    to: TextPoint


class _Point(Options):
    point: TextPoint


RouteParameters = create_model("RouteParameters", __base__=_Trip, **_scalar_options(RouteQuery))
NearestParameters = create_model("NearestParameters", __base__=_Point, **_scalar_options(NearestQuery))


class ProfileParameter(Options):
    profile: str | None = None
