"""The endpoint that gives the roads of a viewport, for drawing."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import Field, PlainValidator, WithJsonSchema

from roadstar.viewport.layers import Viewport
from roadstar_service.dispatch.dependencies import ThisService
from roadstar_service.http.replies import Reply, json_reply
from roadstar_service.http.requests import single_parameters
from roadstar_service.native.documents import build_of
from roadstar_service.native.parameters import ProfileParameter
from roadstar_service.native.schema import Document, MultiLineString, Versioned
from roadstar_service.operations.live import View

router = APIRouter()


@dataclass(frozen=True)
class _Box:
    """Not a tuple, which FastAPI would take for a parameter that is repeated."""

    west: float
    south: float
    east: float
    north: float


def _read_box(text: Any) -> _Box:
    try:
        west, south, east, north = map(float, text.split(","))
    except ValueError:
        raise ValueError("a box is four numbers: west,south,east,north") from None
    if not (abs(west) <= 180 and abs(east) <= 180 and -90 <= south <= north <= 90):
        raise ValueError("west and east run from -180 to 180, and south and north, in that order, from -90 to 90")
    return _Box(west, south, east, north)


class RoadsParameters(ProfileParameter):
    bbox: Annotated[
        _Box,
        PlainValidator(_read_box),
        WithJsonSchema({"type": "string", "examples": ["-180,-90,180,90"]}),
    ]
    """west,south,east,north. West exceeds east across the antimeridian."""
    width_px: Annotated[int, Field(ge=1, le=20_000)] = 1000
    """How wide the box will be drawn. Detail finer than two pixels is left out."""
    traffic_only: bool = False
    """Leave out the roads, to refresh the traffic on them."""


class RoadProperties(Document):
    road_class: str
    name: str
    """Empty where the road has none, or the viewport has too many roads to label."""


class TrafficProperties(Document):
    traffic: Literal["closed", "jammed", "slow"]
    """The worse of the two directions. Slow is under 80% of the built speed, and jammed under 40%."""


class RoadFeature(Document):
    type: Literal["Feature"]
    properties: RoadProperties | TrafficProperties
    geometry: MultiLineString


class RoadsReply(Versioned):
    type: Literal["FeatureCollection"]
    features: list[RoadFeature]
    """Roads, the most important first, and then traffic, the worst first."""
    complete: bool
    """False if lesser roads or lighter traffic were left out, to keep the reply small."""


@router.get("/v1/roads", response_model=RoadsReply, dependencies=[Depends(single_parameters)])
async def roads(parameters: Annotated[RoadsParameters, Query()], service: ThisService) -> Reply:
    """A profile's roads in a box, and the traffic on them, for drawing.

    Roads and traffic have at most 100,000 points each. A large box gets only the main classes, simplified.
    """
    view = await service.dispatcher.view()
    return await service.dispatcher.answer_slowly(lambda: _draw(view, parameters))


def _draw(view: View, parameters: RoadsParameters) -> Reply:
    engine = view.engine
    profile = engine.profile(parameters.profile)
    box = parameters.bbox
    viewport = Viewport(box.west, box.south, box.east, box.north, parameters.width_px)
    drawings = [] if parameters.traffic_only else [engine.viewports.roads(profile, viewport)]
    traffic = engine.traffic.get(profile.name)
    drawings.append(engine.viewports.traffic(profile, traffic.costs if traffic else None, viewport))
    features = [feature for drawing in drawings for feature in drawing.features]
    is_complete = all(drawing.is_complete for drawing in drawings)
    collection = {"type": "FeatureCollection", "features": features, "complete": is_complete}
    return json_reply(collection | {"build": build_of(engine.graph.manifest), "traffic_version": view.traffic_version})
