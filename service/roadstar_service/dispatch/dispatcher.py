"""Where both dialects meet the engine: limits are checked, and long work goes to the pool."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from roadstar.api.areas import polygons_of
from roadstar.api.queries import IsochroneQuery, NearestQuery, Query, RouteQuery, TableQuery, TripQuery
from roadstar.api.results import Match, NearbyRoads, Route, Table, Trip
from roadstar.api.traces import MatchQuery
from roadstar.core.errors import SearchLimitError, TooLargeError
from roadstar.engine import Engine
from roadstar.query.budget import Budget
from roadstar_service.dispatch.pool import Pool
from roadstar_service.errors import UnavailableError
from roadstar_service.http.holdings import Holdings
from roadstar_service.http.replies import Reply
from roadstar_service.operations.live import LiveEngine, View
from roadstar_service.operations.memory import take_apart
from roadstar_service.operations.warming import kernels_are_missing
from roadstar_service.settings import Settings

Result = TypeVar("Result")
Routes = TypeVar("Routes", bound=Route | Match)
Render: TypeAlias = Callable[[Result], Reply]

# What may run on the event loop: each stands for a few milliseconds at most.
_QUICK_SETTLED = 10_000
_QUICK_LINE_POINTS = 100_000
_QUICK_POINTS, _QUICK_TABLE_POINTS = 6, 25
_QUICK_TRACE_POINTS, _QUICK_DESCRIBED_LEGS = 250, 100
_QUICK_ALTERNATIVES = 1
_QUICK_AVOIDED_ITEMS = 100
_QUICK_BYTES = 16_000

_REPLY_BYTES_PER_CELL = 16
_LONG_REPLY_BYTES = 1_000_000


class Dispatcher:
    """Each query comes with the function that renders its reply, since for a large answer that is long work too."""

    def __init__(self, live: LiveEngine, settings: Settings, pool: Pool, holdings: Holdings) -> None:
        self._live = live
        self._settings = settings
        self._pool = pool
        self._holdings = holdings
        self._budget = Budget(settings.max_settled, settings.max_line_points)
        self.quick_budget = Budget(
            settled=min(_QUICK_SETTLED, settings.max_settled),
            line_points=min(_QUICK_LINE_POINTS, settings.max_line_points),
            may_customise=False,
        )

    async def engine(self) -> Engine:
        """Ask once for each request, which then keeps its graph and its traffic to the end."""
        if self._live.damage:
            raise UnavailableError("The graph is damaged. The server's log has the details.")
        # Catching up takes seconds if an update was prepared for another graph, as during a change of map.
        return self._live.current_engine() or await asyncio.to_thread(self._live.engine)

    async def view(self) -> View:
        """The engine, along with the traffic state that it stands for."""
        await self.engine()
        return self._live.latest_view()

    async def read(self, size_bytes: int, reader: Callable[[], Result]) -> Result:
        """Validate a request of this size."""
        if size_bytes <= _QUICK_BYTES:
            return reader()
        self._holdings.hold_for_request(size_bytes)
        return await self._pool.run(reader)

    async def route(self, engine: Engine, query: RouteQuery, render: Render[Route]) -> Reply:
        return await self._run(query, lambda budget: _rendered(engine.route(query, budget), render))

    async def trip(self, engine: Engine, query: TripQuery, render: Render[Trip]) -> Reply:
        return await self._run(query, lambda budget: _rendered(engine.trip(query, budget), render))

    async def match(self, engine: Engine, query: MatchQuery, render: Render[Match]) -> Reply:
        return await self._run(query, lambda budget: _rendered(engine.match(query, budget), render))

    async def table(self, engine: Engine, query: TableQuery, render: Render[Table]) -> Reply:
        return await self._run(query, lambda budget: render(engine.table(query, budget)))

    async def nearest(self, engine: Engine, query: NearestQuery, render: Render[NearbyRoads]) -> Reply:
        return await self._run(query, lambda budget: render(engine.nearest(query, budget)))

    async def isochrone(self, engine: Engine, query: IsochroneQuery, render: Render[dict[str, Any]]) -> Reply:
        return await self._run(query, lambda budget: render(engine.isochrone(query, budget)))

    async def answer_slowly(self, answer: Callable[[], Reply]) -> Reply:
        return self._held(await self._pool.run(answer))

    def check_limits(self, query: Query) -> None:
        if isinstance(query, TripQuery):
            _check_count("stops to order", len(query.points), self._settings.max_trip_points)
        elif isinstance(query, RouteQuery):
            _check_count("points", len(query.points), self._settings.max_points)
        elif isinstance(query, MatchQuery):
            _check_count("points to match", len(query.points), self._settings.max_trace_points)
        elif isinstance(query, TableQuery):
            _check_count("table cells", query.cell_count, self._settings.max_table_cells)
            _check_count("table points", len(query.all_points), self._settings.max_table_points)
            self._holdings.check_room(query.cell_count * _REPLY_BYTES_PER_CELL)
        if query.avoid or query.discourage:
            _check_count("polygon vertices", _polygon_vertex_count(query), self._settings.max_polygon_vertices)

    async def _run(self, query: Query, answer: Callable[[Budget], Reply]) -> Reply:
        self.check_limits(query)
        if is_quick(query) and not kernels_are_missing.is_set():
            try:
                return self._held(answer(self.quick_budget))
            except (SearchLimitError, TooLargeError):
                pass  # It is long work after all.
        return await self.answer_slowly(lambda: answer(self._budget))

    def _held(self, reply: Reply) -> Reply:
        self._holdings.hold_for_request(reply.size)
        return reply


def _rendered(result: Routes, render: Render[Routes]) -> Reply:
    reply = render(result)
    if reply.size > _LONG_REPLY_BYTES:
        take_apart(result)
    return reply


def is_quick(query: Query) -> bool:
    """Whether it is worth a try on the event loop."""
    changes_costs = query.avoid or query.discourage
    if changes_costs and _polygon_vertex_count(query) + _listed_count(query) > _QUICK_AVOIDED_ITEMS:
        return False
    if isinstance(query, RouteQuery):
        return len(query.points) <= _QUICK_POINTS and query.alternatives <= _QUICK_ALTERNATIVES and not query.trace
    if isinstance(query, MatchQuery):
        has_few_legs = not (query.is_described and len(query.stops or ()) > _QUICK_DESCRIBED_LEGS)
        return len(query.points) <= _QUICK_TRACE_POINTS and has_few_legs
    return len(query.all_points) <= _QUICK_TABLE_POINTS and not isinstance(query, IsochroneQuery)


def _listed_count(query: Query) -> int:
    return sum(len(each.ways) + len(each.classes) + len(each.areas) for each in (query.avoid, query.discourage) if each)


def _polygon_vertex_count(query: Query) -> int:
    avoided = query.avoid.areas if query.avoid else []
    discouraged = [each["area"] for each in query.discourage.areas] if query.discourage else []
    return sum(len(ring) for polygon in polygons_of(avoided + discouraged) for ring in polygon)


def _check_count(subject: str, count: int, limit: int) -> None:
    if count > limit:
        raise TooLargeError(f"The request has {count:,} {subject}; this server's limit is {limit:,}.")
