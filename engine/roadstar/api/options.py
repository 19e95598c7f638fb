"""Options as a Python caller writes them, for editors and type checkers. The models of queries validate them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Protocol, TypeAlias

from typing_extensions import TypedDict

from roadstar.api.avoidance import DiscouragedWay
from roadstar.api.queries import Approach
from roadstar.core.arrays import Array
from roadstar.graph.network import AvoidableClass


class GeoShape(Protocol):
    """Such as one of Shapely's, or a GeoSeries or a GeoDataFrame."""

    @property
    def __geo_interface__(self) -> Any: ...


PointLike: TypeAlias = Sequence[float] | Mapping[str, float] | Array | str | GeoShape
PointsLike: TypeAlias = Iterable[PointLike] | GeoShape
ManyPoints: TypeAlias = Iterable[PointLike | None] | PointLike
WeightsLike: TypeAlias = Iterable[float] | float | str
Radiuses: TypeAlias = Sequence[float | None] | Array
Bearings: TypeAlias = Sequence[Sequence[float] | None] | Array
Approaches: TypeAlias = Approach | Sequence[Approach | None]
MomentLike: TypeAlias = datetime | str
Times: TypeAlias = Iterable[float | str | datetime | None] | Array
Accuracies: TypeAlias = float | Iterable[float | None] | Array


class AvoidOptions(TypedDict, total=False):
    classes: Sequence[AvoidableClass]
    areas: Sequence[Mapping[str, Any] | GeoShape] | GeoShape
    ways: Sequence[int] | Array
    except_for_stops: bool


class DiscouragedAreaOptions(TypedDict):
    area: Mapping[str, Any] | GeoShape
    factor: float


class DiscourageOptions(TypedDict, total=False):
    classes: Mapping[AvoidableClass, float]
    areas: Sequence[DiscouragedAreaOptions]
    ways: Sequence[DiscouragedWay]


class VehicleOptions(TypedDict, total=False):
    height_m: float | None
    width_m: float | None
    length_m: float | None
    weight_t: float | None
    axle_load_t: float | None
    hazmat: bool | None
    top_speed_kmh: float | None
