"""Validating what users send, with errors that name the field."""

from collections.abc import Mapping
from numbers import Real
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from roadstar.core.errors import InvalidRequestError, explain

Model = TypeVar("Model", bound=BaseModel)
Item = TypeVar("Item")

# Every list of a request is one of these. A plain `list` would spend a kilobyte on each item that is wrong.
Items: TypeAlias = Annotated[list[Item], Field(fail_fast=True)]


def one_or_each(item: Any) -> BeforeValidator:
    """For a list that has an item for each point. A lone item becomes a list of one, which stands for all."""
    return BeforeValidator(
        lambda value: [value] if isinstance(value, str | Real) else value,
        json_schema_input_type=item | list[item | None],
    )


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


def parse(model: type[Model], fields: Mapping[str, Any] | bytes) -> Model:
    """Validate keyword options, or a JSON document."""
    validator = model.__pydantic_validator__
    try:
        parsed = validator.validate_json(fields) if isinstance(fields, bytes) else validator.validate_python(fields)
    except ValidationError as error:
        raise InvalidRequestError(explain(error)) from None
    return parsed  # type: ignore[no-any-return]
