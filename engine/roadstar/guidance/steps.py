"""A leg as turn-by-turn steps. A step is a manoeuvre, and the road from there to the next one."""

from typing import Literal

from roadstar.api.queries import PathQuery
from roadstar.api.results import Maneuver, Step
from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, DEGREE, TICKS_PER_SECOND
from roadstar.graph.network import FERRY, OTHER_SIDE, PUSHED
from roadstar.graph.paths import Path
from roadstar.graph.shapes import geometries_of
from roadstar.guidance.classification import KINDS, RoadTags
from roadstar.guidance.intersection_table import Intersections, tabulate_intersections
from roadstar.guidance.intersections import Travel, analyse_intersections
from roadstar.guidance.manoeuvres import MODIFIERS, find_manoeuvres, read_manoeuvres
from roadstar.guidance.sentences import sentence
from roadstar.query.graph import QueryGraph

_SIDES: tuple[Literal["right", "left"], ...] = ("right", "left")


def steps_along(graph: QueryGraph, path: Path, shape: Array, query: PathQuery) -> list[Step]:
    network, metadata = graph.network, graph.profile.metadata
    read_text, travel_mode, needs_instructions = graph.read_text, metadata.travel_mode, query.needs_instructions
    usual_side, other_side = _SIDES[graph.left_hand_traffic], _SIDES[not graph.left_hand_traffic]
    tags = RoadTags(graph.roads.ways, network.edges)
    travel = Travel(tags, network.turns, network.vertices.dart, network.size_limits, path.vertices, shape)
    analysis = analyse_intersections(travel, max_roads=metadata.max_ends)  # Every road has at least one vertex.
    found = find_manoeuvres(travel, analysis.intersections, left_hand_traffic=graph.left_hand_traffic)
    table = tabulate_intersections(found, shape, analysis)

    manoeuvres = read_manoeuvres(found)
    ends = [*manoeuvres[1:], manoeuvres[-1]]  # The arrival's step has no length.
    lines = geometries_of(shape, [0, *(end.row for end in ends)], query.geometry)

    steps: list[Step] = []
    for this, end, line in zip(manoeuvres, ends, lines, strict=True):
        location, flags = [this.lon / DEGREE, this.lat / DEGREE], this.flags
        kind, modifier = KINDS[this.kind], MODIFIERS[this.modifier]
        maneuver = Maneuver(kind, modifier, location, this.bearing_before, this.bearing_after, this.exit or None)
        name = read_text(this.name)
        ref = read_text(this.ref) if this.ref else ""
        destination = read_text(this.destination).replace(";", ", ") if this.destination else ""
        mode = "ferry" if flags & FERRY else "pushing bike" if flags & PUSHED else travel_mode
        words = sentence(maneuver, mode, name or ref, destination) if needs_instructions else ""
        duration_s = (end.duration - this.duration) / TICKS_PER_SECOND
        distance_m = (end.distance - this.distance) / CM_PER_METRE
        passed = Intersections(table, len(steps))
        side = other_side if flags & OTHER_SIDE else usual_side
        steps.append(Step(words, maneuver, name, ref, destination, mode, duration_s, distance_m, line, passed, side))
    return steps


def turn_round(steps: list[Step], later: list[Step]) -> list[Step]:
    """Go on with those of a path that starts with a U-turn, in place of the arrival and the departure."""
    arrival, turn = steps.pop(), later[0]
    turn.maneuver.type, turn.maneuver.modifier = "continue", "uturn"
    turn.maneuver.bearing_before = arrival.maneuver.bearing_before
    turn.instruction = turn.instruction and sentence(turn.maneuver, turn.mode, turn.name or turn.ref, turn.destination)
    steps += later
    return steps


def summary(steps: list[Step]) -> str:
    """The two roads that a leg follows furthest, in the order travelled."""
    metres: dict[str, float] = {}
    for step in steps:
        if road := step.name or step.ref:
            metres[road] = metres.get(road, 0) + step.distance_m
    longest = sorted(metres, key=metres.__getitem__)[-2:]
    return ", ".join(road for road in metres if road in longest)
