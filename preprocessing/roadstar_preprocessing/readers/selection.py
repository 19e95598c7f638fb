"""What a build wants of a map."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from roadstar.api.options import GeoShape
    from roadstar.core.arrays import Array
    from roadstar_preprocessing.readers.region import Region

Clip: TypeAlias = "Sequence[float] | Array | str | PathLike[str] | Mapping[str, Any] | GeoShape"


class Selection(NamedTuple):
    keys: frozenset[str]  # of the tags to keep
    speeds_from: str | None = None  # an attribute that the source must have
    region: "Region | None" = None
