"""A path as turn-by-turn steps, with no words yet. A step is a manoeuvre, and the road from there to the next one."""

from collections.abc import Callable

from roadstar.api.queries import GeometryFormat
from roadstar.api.results import Feature, Maneuver, Step
from roadstar.core.units import CM_PER_METRE, DEGREE, TICKS_PER_SECOND
from roadstar.graph import signs
from roadstar.graph.shapes import geometries_of
from roadstar.guidance.analysis import KINDS
from roadstar.guidance.cues import DRIVING_SIDES, MODES, MODIFIERS, Cue
from roadstar.guidance.intersection_table import Intersections
from roadstar.guidance.step_table import StepTable

_FEATURES: dict[int, Feature] = {
    **dict.fromkeys([signs.STAIRS, signs.STAIRS_UP, signs.STAIRS_DOWN], "stairs"),
    signs.ESCALATOR: "escalator",
    signs.LIFT: "lift",
    signs.CROSSING: "crossing",
}


def steps_of(table: StepTable, cues: list[Cue], read_text: Callable[[int], str], form: GeometryFormat) -> list[Step]:
    """`cues` are the table's."""
    lines = geometries_of(table.shape, [0, *(cue.end_row for cue in cues)], form)
    steps = []
    for number, (cue, line) in enumerate(zip(cues, lines, strict=True)):
        kind, modifier, location = KINDS[cue.kind], MODIFIERS[cue.modifier], [cue.lon / DEGREE, cue.lat / DEGREE]
        maneuver = Maneuver(kind, modifier, location, cue.bearing_before, cue.bearing_after, cue.exit or None)
        name = read_text(cue.name)
        ref = read_text(cue.ref) if cue.ref else ""
        duration_s, distance_m = cue.duration / TICKS_PER_SECOND, cue.distance / CM_PER_METRE
        passed, side = Intersections(table.intersections, number), DRIVING_SIDES[cue.driving_side]
        step = Step("", maneuver, name, ref, "", MODES[cue.mode], duration_s, distance_m, line, passed, side)
        if cue.is_signed:
            _add_signs(step, cue, read_text)
        if cue.feature:
            step.feature = _FEATURES[cue.feature]
        if cue.has_lanes:
            step.lanes = table.intersections.lanes_before(number)
        steps.append(step)
    return steps


def _add_signs(step: Step, cue: Cue, read_text: Callable[[int], str]) -> None:
    step.destination = read_text(cue.destination).replace(";", ", ")
    step.destination_ref = read_text(cue.destination_ref)
    step.exit_number = read_text(cue.exit_number)
    step.exit_name = read_text(cue.exit_name)
    step.roundabout_name = read_text(cue.roundabout_name)
