"""A leg as turn-by-turn steps. A step is a manoeuvre, and the road from there to the next one."""

from itertools import pairwise
from typing import Literal

from roadstar.api.queries import GeometryFormat
from roadstar.api.results import Maneuver, Step
from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, DEGREE, TICKS_PER_SECOND
from roadstar.graph.network import FERRY, OTHER_SIDE, PUSHED
from roadstar.graph.paths import Path
from roadstar.graph.shapes import geometries_of
from roadstar.guidance.classification import KINDS, RoadTags
from roadstar.guidance.intersection_table import Intersections, tabulate_intersections
from roadstar.guidance.intersections import Travel, analyse_intersections
from roadstar.guidance.manoeuvres import MODIFIERS, Manoeuvre, find_manoeuvres, read_manoeuvres
from roadstar.guidance.sentences import sentence
from roadstar.query.graph import QueryGraph

_SIDES: tuple[Literal["right", "left"], ...] = ("right", "left")


def steps_along(graph: QueryGraph, path: Path, shape: Array, geometry: GeometryFormat) -> list[Step]:
    network, metadata = graph.network, graph.profile.metadata
    read_text = graph.read_text
    tags = RoadTags(graph.roads.ways, network.edges)
    travel = Travel(tags, network.turns, network.vertices.dart, path.vertices, shape)
    analysis = analyse_intersections(travel, max_roads=metadata.max_ends)  # Every road has at least one vertex.
    found = find_manoeuvres(travel, analysis.intersections, left_hand_traffic=graph.left_hand_traffic)
    table = tabulate_intersections(found, shape, analysis)

    manoeuvres = read_manoeuvres(found)
    bounds = [*manoeuvres, manoeuvres[-1]]  # The arrival's step has no length.
    lines = geometries_of(shape, [manoeuvre.row for manoeuvre in bounds], geometry)

    def step(number: int, this: Manoeuvre, following: Manoeuvre) -> Step:
        maneuver = _public_form(this)
        name = read_text(this.name)
        ref = read_text(this.ref)
        destination = read_text(this.destination).replace(";", ", ")
        mode = "ferry" if this.flags & FERRY else "pushing bike" if this.flags & PUSHED else metadata.travel_mode
        instruction = sentence(maneuver, mode, name or ref, destination)
        duration_s = (following.duration - this.duration) / TICKS_PER_SECOND
        distance_m = (following.distance - this.distance) / CM_PER_METRE
        line = lines[number]
        passed = Intersections(table, number)
        side = _SIDES[graph.left_hand_traffic != (this.flags & OTHER_SIDE > 0)]
        return Step(instruction, maneuver, name, ref, destination, mode, duration_s, distance_m, line, passed, side)

    return [step(number, this, following) for number, (this, following) in enumerate(pairwise(bounds))]


def _public_form(manoeuvre: Manoeuvre) -> Maneuver:
    return Maneuver(
        KINDS[manoeuvre.kind],
        MODIFIERS[manoeuvre.modifier],
        [manoeuvre.lon / DEGREE, manoeuvre.lat / DEGREE],
        manoeuvre.bearing_before,
        manoeuvre.bearing_after,
        manoeuvre.exit or None,
    )


def summary(steps: list[Step]) -> str:
    """The two roads that a leg follows furthest, in the order travelled."""
    metres: dict[str, float] = {}
    for step in steps:
        if road := step.name or step.ref:
            metres[road] = metres.get(road, 0) + step.distance_m
    longest = sorted(metres, key=metres.__getitem__)[-2:]
    return ", ".join(road for road in metres if road in longest)
