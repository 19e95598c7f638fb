"""What Roadstar raises. Each message names the cause, and each class has a stable `code`."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

_MAX_EXPLAINED_FAULTS = 3
_MAX_LISTED_FAULTS = 1000
_MAX_QUOTED_CHARACTERS = 60
_MAX_FAULT_CHARACTERS = 300


class RoadstarError(Exception):
    """The base of every error that bad input can cause."""

    code = "error"


class MapError(RoadstarError):
    """A map cannot be read, or holds no roads."""

    code = "bad_map"


class ProfileError(RoadstarError):
    """A profile is missing or has a mistake."""

    code = "bad_profile"


class GraphError(RoadstarError):
    """A graph directory is missing, damaged, too new, or cannot be written."""

    code = "bad_graph"


class InvalidRequestError(RoadstarError, ValueError):
    """An option is unknown, out of range, or at odds with another."""

    code = "invalid_request"


class NoRoadNearbyError(RoadstarError):
    """No usable road lies within the radius of a point. `index` is the point's place in the request."""

    code = "no_road_nearby"

    def __init__(self, message: str, index: int = 0) -> None:
        super().__init__(message)
        self.index = index


class NoRouteError(RoadstarError):
    """No legal path joins two points."""

    code = "no_route"


class NoMatchError(NoRouteError):
    """No part of a trace follows the roads."""

    code = "no_match"


class SearchLimitError(RoadstarError):
    """A search reached its work limit before it found an answer."""

    code = "search_limit"


class TooLargeError(RoadstarError):
    """A request is past a stated limit."""

    code = "too_large"


class RoadstarWarning(UserWarning):
    """A call has left out some of what it was given."""


def quoted(text: object) -> str:
    """A user's text, for a message."""
    return repr(str(text)[:_MAX_QUOTED_CHARACTERS])


def explain(error: ValidationError) -> str:
    if error.error_count() > _MAX_LISTED_FAULTS:  # Lists stop at their first fault, so these are fields.
        return f"{error.error_count():,} fields are unknown or wrong"
    return explain_faults(error.errors(include_url=False, include_input=False))


def explain_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    """One line that names the first few wrong fields, such as `points[1]: ...`."""
    return "; ".join(map(_explain_fault, faults[:_MAX_EXPLAINED_FAULTS]))


def _explain_fault(fault: Mapping[str, Any]) -> str:
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")
    message = "unknown field" if fault["type"] == "extra_forbidden" else str(fault["msg"])
    field, message = field[:_MAX_FAULT_CHARACTERS], message.removeprefix("Value error, ")[:_MAX_FAULT_CHARACTERS]
    return f"{field}: {message}" if field else message
