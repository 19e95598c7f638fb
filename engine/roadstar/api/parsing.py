"""Validating what users send, with errors that name the field."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from roadstar.core.errors import InvalidRequestError, explain

Model = TypeVar("Model", bound=BaseModel)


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
