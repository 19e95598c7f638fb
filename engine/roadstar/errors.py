"""Release 1's tracebacks name this module, so programs may import the errors from it."""

from roadstar.core.errors import (
    GraphError,
    InvalidRequestError,
    MapError,
    NoMatchError,
    NoRoadNearbyError,
    NoRouteError,
    ProfileError,
    RoadstarError,
    RoadstarWarning,
    SearchLimitError,
    TooLargeError,
)

__all__ = [
    "GraphError",
    "InvalidRequestError",
    "MapError",
    "NoMatchError",
    "NoRoadNearbyError",
    "NoRouteError",
    "ProfileError",
    "RoadstarError",
    "RoadstarWarning",
    "SearchLimitError",
    "TooLargeError",
]
