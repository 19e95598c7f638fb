"""The endpoints that answer queries."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from roadstar.api.queries import IsochroneQuery, RouteQuery, TableQuery, TripQuery
from roadstar.api.results import Match, NearbyRoads, Route, Table, Trip
from roadstar.api.traces import MatchQuery
from roadstar_service.dispatch.dependencies import JsonBody, ThisService
from roadstar_service.http.replies import GpxReply, Reply, json_reply, large_reply, match_reply, routes_reply
from roadstar_service.http.requests import single_parameters
from roadstar_service.native.documents import match_document, route_document, table_document, trip_document
from roadstar_service.native.openapi import request_body
from roadstar_service.native.parameters import NearestParameters, RouteParameters
from roadstar_service.native.schema import IsochroneReply, MatchReply, NearestReply, RouteReply, TableReply, TripReply

router = APIRouter()
route_body = JsonBody(RouteQuery)
trip_body = JsonBody(TripQuery)
match_body = JsonBody(MatchQuery)
table_body = JsonBody(TableQuery)
isochrone_body = JsonBody(IsochroneQuery)


@router.post("/v1/route", response_model=RouteReply, openapi_extra=request_body(RouteQuery))
async def route(query: Annotated[RouteQuery, Depends(route_body)], service: ThisService) -> Reply:
    """The best route through two or more points."""
    engine = await service.dispatcher.engine()
    return await service.dispatcher.route(engine, query, _render_route)


@router.get("/v1/route", response_model=RouteReply, dependencies=[Depends(single_parameters)])
async def route_between(parameters: Annotated[RouteParameters, Query()], service: ThisService) -> Reply:
    """The best route between two points."""
    return await route(parameters.query(), service)


@router.post("/v1/trip", response_model=TripReply, openapi_extra=request_body(TripQuery))
async def trip(query: Annotated[TripQuery, Depends(trip_body)], service: ThisService) -> Reply:
    """The route that visits all points in the best order."""
    engine = await service.dispatcher.engine()
    return await service.dispatcher.trip(engine, query, _render_trip)


@router.post(
    "/v1/route.gpx", status_code=HTTPStatus.OK, response_class=GpxReply, openapi_extra=request_body(RouteQuery)
)
async def route_as_gpx(query: Annotated[RouteQuery, Depends(route_body)], service: ThisService) -> Reply:
    """The best route through two or more points, as a GPX file."""
    engine = await service.dispatcher.engine()
    return await service.dispatcher.route(engine, query, GpxReply)


@router.get(
    "/v1/route.gpx", status_code=HTTPStatus.OK, response_class=GpxReply, dependencies=[Depends(single_parameters)]
)
async def route_between_as_gpx(parameters: Annotated[RouteParameters, Query()], service: ThisService) -> Reply:
    """The best route between two points, as a GPX file."""
    return await route_as_gpx(parameters.query(), service)


@router.post("/v1/trip.gpx", status_code=HTTPStatus.OK, response_class=GpxReply, openapi_extra=request_body(TripQuery))
async def trip_as_gpx(query: Annotated[TripQuery, Depends(trip_body)], service: ThisService) -> Reply:
    """The route that visits all points in the best order, as a GPX file."""
    engine = await service.dispatcher.engine()
    return await service.dispatcher.trip(engine, query, GpxReply)


@router.post("/v1/match", response_model=MatchReply, openapi_extra=request_body(MatchQuery))
async def match(query: Annotated[MatchQuery, Depends(match_body)], service: ThisService) -> Reply:
    """The roads that a GPS trace followed."""
    engine = await service.dispatcher.engine()
    return await service.dispatcher.match(engine, query, _render_match)


@router.post("/v1/table", response_model=TableReply, openapi_extra=request_body(TableQuery))
async def table(query: Annotated[TableQuery, Depends(table_body)], service: ThisService) -> Reply:
    """Durations and distances from each source to each destination."""
    engine = await service.dispatcher.engine()
    return await service.dispatcher.table(engine, query, _render_table)


@router.get("/v1/nearest", response_model=NearestReply, dependencies=[Depends(single_parameters)])
async def nearest(parameters: Annotated[NearestParameters, Query()], service: ThisService) -> Reply:
    """Where a point snaps to, followed by the next nearest roads."""
    engine = await service.dispatcher.engine()
    return await service.dispatcher.nearest(engine, parameters.query(), _render_nearest)


@router.post("/v1/isochrone", response_model=IsochroneReply, openapi_extra=request_body(IsochroneQuery))
async def isochrone(query: Annotated[IsochroneQuery, Depends(isochrone_body)], service: ThisService) -> Reply:
    """The area within reach of a point, for each limit."""
    engine = await service.dispatcher.engine()
    return await service.dispatcher.isochrone(engine, query, large_reply)


def _render_route(found: Route) -> Reply:
    return routes_reply(route_document(found), found.distance_m)


def _render_trip(found: Trip) -> Reply:
    return routes_reply(trip_document(found), found.distance_m)


def _render_match(found: Match) -> Reply:
    return match_reply(match_document(found), found)


def _render_table(found: Table) -> Reply:
    return large_reply(table_document(found))


def _render_nearest(roads: NearbyRoads) -> Reply:
    return json_reply({"waypoints": roads, "warnings": roads.warnings})
