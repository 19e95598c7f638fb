"""The endpoint that gives the roads of a viewport, for drawing."""

from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, WithJsonSchema

from roadstar.atlas.atlas import Drawing
from roadstar.atlas.sheets import Viewport
from roadstar.engine import Engine
from roadstar.queries.parsing import parse
from roadstar_service.dispatcher import Dispatcher
from roadstar_service.exchange import Reply, Request
from roadstar_service.native.api import Api, query_string
from roadstar_service.native.parameters import ProfileParameter
from roadstar_service.native.schema import Document, MultiLineString
from roadstar_service.replies import json_reply


def _box(text: Any) -> tuple[float, float, float, float]:
    try:
        west, south, east, north = map(float, text.split(","))
    except ValueError:
        raise ValueError("a box is four numbers: west,south,east,north") from None
    if not (abs(west) <= 180 and abs(east) <= 180 and -90 <= south <= north <= 90):
        raise ValueError("west and east run from -180 to 180, and south and north, in that order, from -90 to 90")
    return west, south, east, north


class RoadsParameters(ProfileParameter):
    bbox: Annotated[
        tuple[float, float, float, float],
        PlainValidator(_box),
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


class RoadsReply(Document):
    type: Literal["FeatureCollection"]
    features: list[RoadFeature]
    """Roads, the most important first, and then traffic, the worst first."""
    complete: bool
    """False if lesser roads or lighter traffic were left out, to keep the reply small."""


def _draw(engine: Engine, asked: RoadsParameters) -> Reply:
    profile, viewport = engine.profile(asked.profile), Viewport(*asked.bbox, asked.width_px)
    roads = Drawing([], True) if asked.traffic_only else engine.atlas.roads(profile, viewport)
    traffic = engine.atlas.traffic(profile, engine.traffic.get(profile.name), viewport)
    features, is_complete = roads.features + traffic.features, roads.is_complete and traffic.is_complete
    return json_reply({"type": "FeatureCollection", "features": features, "complete": is_complete})


def add_roads(api: Api, dispatcher: Dispatcher) -> None:
    @api.endpoint("GET", "/v1/roads", parameters=RoadsParameters, gives=RoadsReply)
    async def roads(request: Request) -> Reply:
        """A profile's roads in a box, and the traffic on them, for drawing.

        Roads and traffic have at most 100,000 points each. A large box gets only the main classes, simplified.
        """
        engine, asked = await dispatcher.engine(), parse(RoadsParameters, query_string(request))
        return await dispatcher.pool.run(lambda: _draw(engine, asked))
