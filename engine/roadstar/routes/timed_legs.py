"""Giving the legs of a route with a time their departures and arrivals."""

from roadstar.api.results import Leg, TimedLeg
from roadstar.query.context import Context
from roadstar.routes.drawing import DrawnPath
from roadstar.spatial.snaps import Snap
from roadstar.timing.retiming import retime
from roadstar.timing.zones import local_time


def timed_legs(
    context: Context, stops: list[Snap], legs: list[Leg], drawn: list[DrawnPath], *, is_described: bool
) -> tuple[list[Leg], list[DrawnPath]]:
    """Each time is local to its stop. What describes a leg also needs the time at each point of its shape."""
    graph, timing = context.graph, context.timing
    assert timing
    moments = timing.when.moments_along([each.path for each in drawn])
    zones = (timing.zones.at(graph.roads.points, stop) for stop in stops)
    times = list(map(local_time, moments, zones))
    legs = [
        TimedLeg(leg.duration_s, leg.distance_m, leg.cost, departure=departure, arrival=arrival)
        for leg, departure, arrival in zip(legs, times, times[1:], strict=False)
    ]
    if not is_described:
        return legs, drawn

    def retimed(each: DrawnPath, moment: int) -> DrawnPath:
        assert each.shape is not None
        return each._replace(timed=retime(timing.traveller.clock, graph.network.turns, each.path, moment, each.shape))

    return legs, list(map(retimed, drawn, moments))
