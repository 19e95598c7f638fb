"""A path as turn-by-turn steps, with no words yet. A step is a manoeuvre, and the road from there to the next one."""

from collections.abc import Callable
from typing import Literal

from roadstar.api.queries import GeometryFormat
from roadstar.api.results import Feature, Maneuver, Step
from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, DEGREE, TICKS_PER_SECOND
from roadstar.graph import signs
from roadstar.graph.network import FERRY, OTHER_SIDE, PUSHED
from roadstar.graph.shapes import geometries_of
from roadstar.guidance.analysis import KINDS
from roadstar.guidance.cues import MODIFIERS, Cue
from roadstar.guidance.intersection_table import Intersections
from roadstar.guidance.stages import Guidance
from roadstar.query.graph import QueryGraph

_SIDES: tuple[Literal["right", "left"], ...] = ("right", "left")
_FEATURES: dict[int, Feature] = {
    **dict.fromkeys([signs.STAIRS, signs.STAIRS_UP, signs.STAIRS_DOWN], "stairs"),
    signs.ESCALATOR: "escalator",
    signs.LIFT: "lift",
    signs.CROSSING: "crossing",
}


def steps_of(graph: QueryGraph, guidance: Guidance, shape: Array, form: GeometryFormat) -> list[Step]:
    cues, table, _ = guidance
    read_text, travel_mode = graph.read_text, graph.profile.metadata.travel_mode
    usual_side, other_side = _SIDES[graph.left_hand_traffic], _SIDES[not graph.left_hand_traffic]
    ends = [*cues[1:], cues[-1]]  # The arrival's step has no length.
    lines = geometries_of(shape, [0, *(end.row for end in ends)], form)

    steps: list[Step] = []
    for cue, end, line in zip(cues, ends, lines, strict=True):
        location, flags = [cue.lon / DEGREE, cue.lat / DEGREE], cue.flags
        kind, modifier = KINDS[cue.kind], MODIFIERS[cue.modifier]
        maneuver = Maneuver(kind, modifier, location, cue.bearing_before, cue.bearing_after, cue.exit or None)
        name = read_text(cue.name)
        ref = read_text(cue.ref) if cue.ref else ""
        mode = "ferry" if flags & FERRY else "pushing bike" if flags & PUSHED else travel_mode
        duration_s = (end.duration - cue.duration) / TICKS_PER_SECOND
        distance_m = (end.distance - cue.distance) / CM_PER_METRE
        passed = Intersections(table, len(steps))
        side = other_side if flags & OTHER_SIDE else usual_side
        step = Step("", maneuver, name, ref, "", mode, duration_s, distance_m, line, passed, side)
        if cue.is_signed:
            _add_signs(step, cue, read_text)
        if cue.feature:
            step.feature = _FEATURES[cue.feature]
        steps.append(step)
    return steps


def _add_signs(step: Step, cue: Cue, read_text: Callable[[int], str]) -> None:
    step.destination = read_text(cue.destination).replace(";", ", ")
    step.destination_ref = read_text(cue.destination_ref)
    step.exit_number = read_text(cue.exit_number)
    step.exit_name = read_text(cue.exit_name)
    step.roundabout_name = read_text(cue.roundabout_name)
