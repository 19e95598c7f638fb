"""The endpoints that answer queries."""

from roadstar.queries.models import IsochroneQuery, NearestQuery, RouteQuery, TableQuery
from roadstar.queries.parsing import Model, parse
from roadstar.results import Route
from roadstar_service.dispatcher import Dispatcher
from roadstar_service.exchange import Reply, Request
from roadstar_service.native import schema
from roadstar_service.native.api import Api, query_string
from roadstar_service.native.documents import route_document, table_document
from roadstar_service.native.parameters import NearestParameters, RouteParameters
from roadstar_service.replies import json_reply, matrix_reply


def _route_reply(route: Route) -> Reply:
    return json_reply(route_document(route))


def add_routing(api: Api, dispatcher: Dispatcher) -> None:
    async def read(model: type[Model], request: Request) -> Model:
        return await dispatcher.read(request, lambda _: parse(model, request.body))

    @api.endpoint("POST", "/v1/route", body=RouteQuery, gives=schema.RouteReply)
    async def route(request: Request) -> Reply:
        """The best route through two or more points."""
        return await dispatcher.route(await dispatcher.engine(), await read(RouteQuery, request), _route_reply)

    @api.endpoint("GET", "/v1/route", parameters=RouteParameters, gives=schema.RouteReply)
    async def route_between(request: Request) -> Reply:
        """The best route between two points."""
        options = query_string(request)
        parse(RouteParameters, options)  # So that errors name `from` and `to`.
        points = [options.pop("from"), options.pop("to")]
        query = parse(RouteQuery, {"points": points, **options})
        return await dispatcher.route(await dispatcher.engine(), query, _route_reply)

    @api.endpoint("POST", "/v1/table", body=TableQuery, gives=schema.TableReply)
    async def table(request: Request) -> Reply:
        """Durations and distances from each source to each destination."""
        engine, query = await dispatcher.engine(), await read(TableQuery, request)
        return await dispatcher.table(engine, query, lambda table: matrix_reply(table_document(table)))

    @api.endpoint("GET", "/v1/nearest", parameters=NearestParameters, gives=schema.NearestReply)
    async def nearest(request: Request) -> Reply:
        """Where a point snaps to, followed by the next nearest roads."""
        engine, query = await dispatcher.engine(), parse(NearestQuery, query_string(request))
        return await dispatcher.nearest(engine, query, lambda roads: json_reply({"waypoints": roads}))

    @api.endpoint("POST", "/v1/isochrone", body=IsochroneQuery, gives=schema.IsochroneReply)
    async def isochrone(request: Request) -> Reply:
        """The area within reach of a point, for each limit."""
        return await dispatcher.isochrone(await dispatcher.engine(), await read(IsochroneQuery, request), json_reply)
