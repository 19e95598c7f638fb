"""Areas, as GeoJSON (RFC 7946)."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from roadstar.api.parsing import Items


def _position(position: list[float]) -> list[float]:
    if abs(position[0]) > 360 or abs(position[1]) > 90:
        raise ValueError("a position is [lon, lat] in degrees")
    return position[:2]


Position: TypeAlias = Annotated[Items[float], Field(min_length=2, max_length=4), AfterValidator(_position)]
Ring: TypeAlias = Annotated[Items[Position], Field(min_length=3)]
Rings: TypeAlias = Annotated[Items[Ring], Field(min_length=1)]


class _GeoJson(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)  # GeoJSON may carry any other members.


class Polygon(_GeoJson):
    type: Literal["Polygon"]
    coordinates: Rings


class MultiPolygon(_GeoJson):
    type: Literal["MultiPolygon"]
    coordinates: Items[Rings]


class Feature(_GeoJson):
    type: Literal["Feature"]
    geometry: Annotated[Polygon | MultiPolygon, Field(discriminator="type")]


class FeatureCollection(_GeoJson):
    type: Literal["FeatureCollection"]
    features: Items[Feature]


def _as_geojson(value: Any) -> Any:
    """Shapely's shapes give theirs, and so do GeoPandas' frames, but in their own CRS."""
    if hasattr(value, "to_crs"):
        value = value.geometry.to_crs("EPSG:4326") if value.crs else value.geometry
    return getattr(value, "__geo_interface__", value)


def _as_list(value: Any) -> Any:
    return [value] if hasattr(value, "to_crs") or hasattr(value, "geom_type") else value


Area: TypeAlias = Annotated[
    Polygon | MultiPolygon | Feature | FeatureCollection, Field(discriminator="type"), BeforeValidator(_as_geojson)
]
Areas: TypeAlias = Annotated[Items[Area], BeforeValidator(_as_list)]


def polygons_of(areas: list[Any]) -> Iterator[list[list[list[float]]]]:
    for area in areas:
        match area:
            case Polygon():
                yield area.coordinates
            case MultiPolygon():
                yield from area.coordinates
            case Feature():
                yield from polygons_of([area.geometry])
            case FeatureCollection():
                yield from polygons_of(area.features)
