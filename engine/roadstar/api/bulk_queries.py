"""The options of the bulk calls. Their points are too many to validate one by one, so they come a part at a time."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import BeforeValidator, Field

from roadstar.api.queries import IsochroneQuery, TableQuery, TimedQuery
from roadstar.core.units import NO_LIMIT

_AS_IN_A_ROUTE = BeforeValidator(lambda value: {"none": False, "geojson": True}.get(str(value), value))


class BulkQuery(TimedQuery):
    strict: bool = True
    progress: bool = False

    @property
    def cell_count(self) -> int:
        """Even where a part is small, the whole is worth a metric of its own."""
        return NO_LIMIT

    def fixed_moments(self) -> dict[str, datetime]:
        """The fields that say `now`, with the present in its place. Each part would have a present of its own."""
        return {name: datetime.now(UTC) for name in ("depart_at", "arrive_by") if getattr(self, name) == "now"}

    def _check_point_options(self) -> None:
        """That needs the points."""


class PairsQuery(BulkQuery, TableQuery):
    """From each source to the destination in the same place."""

    geometry: Annotated[bool, _AS_IN_A_ROUTE] = True


class ClosestQuery(BulkQuery, TableQuery):
    k: Annotated[int, Field(ge=1)] = 1


class IsochronesQuery(BulkQuery, IsochroneQuery):
    pass
