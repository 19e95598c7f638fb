"""The route, table and nearest services."""

import re

from roadstar.errors import NoRoadNearbyError
from roadstar.results import NearbyRoad, Route, Table
from roadstar_service.dispatcher import Dispatcher
from roadstar_service.exchange import Endpoint, Reply, Request
from roadstar_service.osrm.documents import nearby_road_document, route_document, table_document, waypoint_document
from roadstar_service.osrm.errors import OsrmError, refuse
from roadstar_service.osrm.translation import nearest_query, route_query, table_query
from roadstar_service.osrm.wire import SERVICES, read_call
from roadstar_service.replies import json_reply, matrix_reply

_OSRM_PATH = re.compile(r"/\w+/v\d+/")


class OsrmDialect:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        answers = {"route": self._route, "table": self._table, "nearest": self._nearest}
        self._endpoints = {
            name: Endpoint(f"/{name}/v1", answers.get(name, _not_implemented), refuse) for name in SERVICES
        }
        self._unknown = Endpoint("other", self._route, refuse)  # Reading the call refuses it.

    def find_endpoint(self, path: str) -> Endpoint | None:
        return self._endpoints.get(path[1 : path.find("/", 1)]) or (self._unknown if _OSRM_PATH.match(path) else None)

    async def _route(self, request: Request) -> Reply:
        engine = await self._dispatcher.engine()
        query, options = await self._dispatcher.read(request, lambda _: route_query(engine, read_call(request)))

        def word(best: Route) -> Reply:
            wording = options.get("overview"), options.get("annotations", ()), engine.graph.manifest.driving_side
            document = {"code": "Ok", "routes": [route_document(each, *wording) for each in (best, *best.alternatives)]}
            if not options.get("skip_waypoints"):
                document["waypoints"] = list(map(waypoint_document, best.waypoints))
            return json_reply(document)

        return await self._dispatcher.route(engine, query, word)

    async def _table(self, request: Request) -> Reply:
        engine = await self._dispatcher.engine()
        query, options, order = await self._dispatcher.read(request, lambda _: table_query(engine, read_call(request)))

        def word(table: Table) -> Reply:
            return matrix_reply(table_document(table, options, query.sources, query.destinations or query.sources))

        try:
            return await self._dispatcher.table(engine, query, word)
        except NoRoadNearbyError as error:
            raise NoRoadNearbyError(str(error), order[error.index]) from None

    async def _nearest(self, request: Request) -> Reply:
        engine = await self._dispatcher.engine()
        query, options = await self._dispatcher.read(request, lambda _: nearest_query(engine, read_call(request)))

        def word(roads: list[NearbyRoad]) -> Reply:
            waypoints = {} if options.get("skip_waypoints") else {"waypoints": list(map(nearby_road_document, roads))}
            return json_reply({"code": "Ok", **waypoints})

        return await self._dispatcher.nearest(engine, query, word)


async def _not_implemented(_: Request) -> Reply:
    raise OsrmError("NotImplemented", "Roadstar has route, table and nearest, but not match, trip or tile.")
