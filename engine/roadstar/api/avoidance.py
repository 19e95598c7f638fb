"""The options that close roads to one request, or make them dearer or slower."""

from itertools import islice
from typing import Annotated

from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from roadstar.api.areas import Area, Areas
from roadstar.api.parsing import Items, Options
from roadstar.graph.network import CLASS_FLAGS, AvoidableClass

OsmId = Annotated[int, Field(ge=1 - 2**63, le=2**63 - 1)]
Size = Annotated[float, Field(gt=0, le=1000)]
Factor = Annotated[float, Field(ge=1)]


def _first_few(classes: object) -> object:
    """Of more than there are, one among these is wrong already. The rest would each cost an error of their own."""
    return dict(islice(classes.items(), len(CLASS_FLAGS) + 1)) if isinstance(classes, dict) else classes


class Avoid(Options):
    classes: Items[AvoidableClass] = Field(default=[])
    areas: Areas = Field(default=[])
    """GeoJSON polygons. The parts of roads that lie in one are closed."""
    ways: Items[OsmId] = Field(default=[])
    """OpenStreetMap way ids."""
    except_for_stops: bool = False
    """Enter the areas and classes, as little as possible, to serve a point that lies in them or that they cut off."""


# As models, a long list of these would hold the GIL several times as long.
class DiscouragedArea(TypedDict):
    """The factor holds for the parts of roads that lie in the GeoJSON polygon."""

    area: Area
    factor: Factor


class DiscouragedWay(TypedDict):
    way: OsmId
    factor: Factor


class Discourage(Options):
    """Factors on the cost of roads, which never show in a duration. Where several meet, they multiply."""

    classes: Annotated[dict[AvoidableClass, Factor], BeforeValidator(_first_few)] = Field(default={})
    areas: Items[DiscouragedArea] = Field(default=[])
    ways: Items[DiscouragedWay] = Field(default=[])


class VehicleSizes(Options):
    height_m: Size | None = None
    width_m: Size | None = None
    length_m: Size | None = None
    weight_t: Size | None = None
    axle_load_t: Size | None = None
    """On the heaviest axle. If the profile has none either, two thirds of the weight, up to 11.5 t."""
    hazmat: bool | None = None
    """Whether it carries hazardous goods."""


class Vehicle(VehicleSizes):
    """Sizes that are left out are those of the profile's own vehicle."""

    top_speed_kmh: Annotated[float, Field(ge=0.5, le=1000)] | None = None
    """No road but a ferry is travelled faster. For a walker or a cyclist, it is their pace."""

    @property
    def sizes(self) -> dict[str, float]:
        """Those that were given."""
        return self.model_dump(exclude_none=True, exclude={"top_speed_kmh"})
