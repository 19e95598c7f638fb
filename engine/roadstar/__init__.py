"""Exact road routing on OpenStreetMap data. Start with `Router.open`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roadstar.api.results import (
        Annotations,
        Announcement,
        Banner,
        Isochrone,
        Lane,
        Leg,
        Maneuver,
        Match,
        Matching,
        NearbyRoad,
        NearbyRoads,
        Notice,
        Route,
        Search,
        Step,
        Stretch,
        Table,
        Tracepoint,
        Trip,
        Waypoint,
    )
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
        TooLargeError,
    )
    from roadstar.router import Router

__all__ = [
    "Annotations",
    "Announcement",
    "Banner",
    "GraphError",
    "InvalidRequestError",
    "Isochrone",
    "Lane",
    "Leg",
    "Maneuver",
    "MapError",
    "Match",
    "Matching",
    "NearbyRoad",
    "NearbyRoads",
    "NoMatchError",
    "NoRoadNearbyError",
    "NoRouteError",
    "Notice",
    "ProfileError",
    "RoadstarError",
    "RoadstarWarning",
    "Route",
    "Router",
    "Search",
    "Step",
    "Stretch",
    "Table",
    "TooLargeError",
    "Tracepoint",
    "Trip",
    "Waypoint",
]


def __getattr__(name: str) -> object:
    """Import on first use, so that what needs no Numba does not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module 'roadstar' has no attribute {name!r}")
    if name == "Router":
        module = "router"
    elif name.endswith(("Error", "Warning")):
        module = "core.errors"
    else:
        module = "api.results"
    return getattr(import_module(f"roadstar.{module}"), name)


def __dir__() -> list[str]:
    return __all__
