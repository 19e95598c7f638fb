"""The options that close roads to one request."""

from typing import Annotated

from pydantic import Field

from roadstar.api.areas import Areas
from roadstar.api.parsing import Items, Options
from roadstar.graph.network import AvoidableClass

OsmId = Annotated[int, Field(ge=1 - 2**63, le=2**63 - 1)]
Size = Annotated[float, Field(gt=0, le=1000)]


class Avoid(Options):
    classes: Items[AvoidableClass] = Field(default=[])
    areas: Areas = Field(default=[])
    """GeoJSON polygons. The parts of roads that lie in one are closed."""
    ways: Items[OsmId] = Field(default=[])
    """OpenStreetMap way ids."""
    except_for_stops: bool = False
    """Enter the areas and classes, as little as possible, to serve a point that lies in them or that they cut off."""


class Vehicle(Options):
    """Sizes that are left out are those of the profile's own vehicle."""

    height_m: Size | None = None
    width_m: Size | None = None
    length_m: Size | None = None
    weight_t: Size | None = None
    axle_load_t: Size | None = None
    """On the heaviest axle. If the profile has none either, two thirds of the weight, up to 11.5 t."""
    hazmat: bool | None = None
    """Whether it carries hazardous goods."""
