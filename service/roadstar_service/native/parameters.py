"""The query strings of GET requests. They hold the options of a query that need no nesting."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, PlainValidator, WithJsonSchema, create_model

from roadstar.api.parsing import Options, parse
from roadstar.api.points import read_point
from roadstar.api.queries import POINT_OPTIONS, NearestQuery, RouteQuery

# It is read as a tuple. Declared as one, FastAPI would take it for a parameter that is repeated.
TextPoint = Annotated[
    object, PlainValidator(read_point), WithJsonSchema({"type": "string"}), Field(description="lon,lat")
]
_NESTED = {"points", "point", *POINT_OPTIONS, "pass_through", "avoid", "discourage", "vehicle"}


def _scalar_options(query: type[BaseModel]) -> Any:
    """A base class with them as its fields, so that a new option is a parameter at once."""
    fields: dict[str, Any] = {
        name: (field.annotation, field) for name, field in query.model_fields.items() if name not in _NESTED
    }
    return create_model(f"{query.__name__}Scalars", __base__=Options, **fields)


def _given(parameters: BaseModel) -> dict[str, Any]:
    return {name: getattr(parameters, name) for name in parameters.model_fields_set}


class _FromAndTo(Options):
    start: Annotated[TextPoint, Field(alias="from")]
    to: TextPoint


class _Point(Options):
    point: TextPoint


class RouteParameters(_scalar_options(RouteQuery), _FromAndTo):  # type: ignore[misc]
    def query(self) -> RouteQuery:
        options = _given(self)
        options["points"] = [options.pop("start"), options.pop("to")]
        return parse(RouteQuery, options)


class NearestParameters(_scalar_options(NearestQuery), _Point):  # type: ignore[misc]
    def query(self) -> NearestQuery:
        return parse(NearestQuery, _given(self))


class ProfileParameter(Options):
    profile: str | None = None
