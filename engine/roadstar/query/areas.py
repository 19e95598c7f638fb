"""The roads that lie in a request's areas."""

from typing import Any, NamedTuple

from roadstar.api.areas import polygons_of
from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import SearchLimitError
from roadstar.graph.network import Edges
from roadstar.spatial.polygons import Inside, roads_inside
from roadstar.spatial.range_search import RangeSearch


class FoundPolygon(NamedTuple):
    area: int  # its place in the request's list
    roads: Inside


class AreaSearch(NamedTuple):
    edges: Edges
    search: RangeSearch
    work_limit: int

    def polygons(self, option: str, areas: list[Any]) -> tuple[FoundPolygon, ...]:
        found = []
        work = 0
        try:
            for index, area in enumerate(areas):
                for polygon in polygons_of([area]):
                    checkpoint()
                    roads = roads_inside(polygon, self.edges, self.search, max(0, self.work_limit - work))
                    found.append(FoundPolygon(index, roads))
                    work += roads.work
        except SearchLimitError:
            raise SearchLimitError(
                f"{option}: finding their roads takes more work than the limit of {self.work_limit:,} vertices allows. "
                "Give fewer areas, smaller ones, or simpler outlines."
            ) from None
        return tuple(found)
