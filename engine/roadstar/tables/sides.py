"""The points along one side of a table."""

from typing import NamedTuple

from roadstar.core.arrays import Array
from roadstar.query.snapped_points import SnappedPoints


class TableSide(NamedTuple):
    """The sources of a table, or its targets."""

    snapped: SnappedPoints
    indices: Array

    @property
    def records(self) -> Array:
        records: Array = self.snapped.records[self.indices]
        return records

    @property
    def locations(self) -> Array:
        """As they were given."""
        given: Array = self.snapped.request.coordinates[self.indices]
        return given
