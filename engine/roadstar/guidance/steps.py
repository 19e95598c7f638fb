"""A leg as turn-by-turn steps. A step is a manoeuvre, and the road from there to the next one."""

import numpy as np

from roadstar.arrays import Array
from roadstar.conditions import Conditions
from roadstar.graph.network import FERRY, PUSHED
from roadstar.guidance.classification import KINDS
from roadstar.guidance.intersections import Intersections, intersections_of
from roadstar.guidance.junctions import survey
from roadstar.guidance.manoeuvres import MANOEUVRE, MODIFIERS, Manoeuvre, find_manoeuvres, read_manoeuvres
from roadstar.guidance.sentences import sentence
from roadstar.queries.models import GeometryFormat
from roadstar.results import Maneuver, Step
from roadstar.routes.paths import Path
from roadstar.routes.shapes import geometry_of
from roadstar.units import CM_PER_METRE, DEGREE, TICKS_PER_SECOND


def steps_along(conditions: Conditions, path: Path, shape: Array, geometry: GeometryFormat) -> list[Step]:
    network, facts, (_, ways, texts) = conditions.profile.network, conditions.profile.facts, conditions.roads
    passages, bearings, is_open = survey(ways, network, path.vertices, shape, facts.most_ends)
    found = np.empty(len(passages) + 2, MANOEUVRE)
    roads = ways, network.edges, network.vertices.dart
    found = found[: find_manoeuvres(*roads, path.vertices, shape, passages, conditions.left_hand_traffic, found)]

    def step(this: Manoeuvre, following: Manoeuvre, crossings: Intersections) -> Step:
        words, location = (KINDS[this.kind], MODIFIERS[this.modifier]), [this.lon / DEGREE, this.lat / DEGREE]
        maneuver = Maneuver(*words, location, this.bearing_before, this.bearing_after, this.exit or None)
        name, ref, sign = texts.read(this.name), texts.read(this.ref), texts.read(this.destination).replace(";", ", ")
        mode = "ferry" if this.flags & FERRY else "pushing bike" if this.flags & PUSHED else facts.travel_mode
        part = shape[this.row : following.row + 1]
        line = geometry_of(part if len(part) > 1 else part.repeat(2), geometry)
        seconds = (following.duration - this.duration) / TICKS_PER_SECOND
        metres = (following.distance - this.distance) / CM_PER_METRE
        instruction = sentence(maneuver, mode, name or ref, sign)
        return Step(instruction, maneuver, name, ref, sign, mode, seconds, metres, line, crossings)

    manoeuvres = read_manoeuvres(found)
    crossings = intersections_of(found, shape, passages, bearings, is_open)
    return list(map(step, manoeuvres, [*manoeuvres[1:], manoeuvres[-1]], crossings))


def summary(steps: list[Step]) -> str:
    """The two roads that a leg follows furthest, in the order travelled."""
    metres: dict[str, float] = {}
    for step in steps:
        if road := step.name or step.ref:
            metres[road] = metres.get(road, 0) + step.distance_m
    longest = sorted(metres, key=metres.__getitem__)[-2:]
    return ", ".join(road for road in metres if road in longest)
