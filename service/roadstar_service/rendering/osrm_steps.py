"""Steps in OSRM's shape, written straight from their table to JSON text."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.graph.roads import Texts
from roadstar.graph.shapes import MAX_POLYLINE_BYTES_PER_POINT, POLYLINE_UNITS, encode_part
from roadstar.guidance.analysis import KINDS
from roadstar.guidance.cues import DRIVING_SIDES, MODES, MODIFIERS
from roadstar.guidance.intersection_table import TableArrays
from roadstar.guidance.step_table import StepTable
from roadstar_service.rendering.geometry import MAX_BYTES_PER_POINT, write_points
from roadstar_service.rendering.intersections import max_bytes_of, write_intersections
from roadstar_service.rendering.writers import (
    END_OF_LIST,
    END_OF_OBJECT,
    END_OF_STRING,
    MAX_BYTES_PER_CHARACTER,
    literal,
    write_character,
    write_closing,
    write_degrees,
    write_hundredths,
    write_integer,
    write_literal,
    write_string,
)

_MAX_BYTES_PER_STEP = 600  # without its texts, line and intersections
_GEOJSON = 0
_SEMICOLON = ord(";")

_NAME, _REF, _EXITS, _ROTARY_NAME = map(literal, ('{"name":', '"ref":', '"exits":', '"rotary_name":'))
_DESTINATIONS, _BETWEEN_ITEMS, _AFTER_REFS = map(literal, ('"destinations":"', ", ", ": "))
_WEIGHT, _DURATION, _DISTANCE = map(literal, ('"weight":', '"duration":', '"distance":'))
_GEOMETRY, _LINE, _INTERSECTIONS = map(
    literal, ('"geometry":', '{"type":"LineString","coordinates":[', '"intersections":')
)
_BEFORE, _AFTER, _EXIT = map(literal, ('"bearing_before":', '"bearing_after":', '"exit":'))
_MODES = tuple(literal(f'"mode":"{mode}",') for mode in MODES)
_SIDES = tuple(literal(f'"driving_side":"{side}",') for side in DRIVING_SIDES)
_KINDS = tuple(literal(f'"maneuver":{{"type":"{kind}","location":[') for kind in KINDS)
_MODIFIERS = tuple(literal(f'"modifier":"{modifier}",' if modifier else "") for modifier in MODIFIERS)


class StepsText(NamedTuple):
    """Each step is followed by a comma. Its manoeuvre comes last, so that one can add to either."""

    text: Array
    first_byte: Array  # [step + 1]


class _Style(NamedTuple):
    polyline_unit: int  # or _GEOJSON
    weight_per_second: float
    scratch: Array  # for a polyline, before it is escaped


def osrm_steps_json(table: StepTable, form: str, weight_per_second: float) -> StepsText:
    cues, intersections, shape, texts = table
    points = len(shape) + 2 * len(cues)
    size = len(cues) * _MAX_BYTES_PER_STEP + points * MAX_BYTES_PER_POINT + max_bytes_of(intersections.arrays)
    size += _text_bytes(cues, texts) * MAX_BYTES_PER_CHARACTER
    scratch = np.empty(points * MAX_POLYLINE_BYTES_PER_POINT, np.uint8)
    style = _Style(POLYLINE_UNITS.get(form, _GEOJSON), weight_per_second, scratch)
    written = StepsText(np.empty(size, np.uint8), np.empty(len(cues) + 1, np.int64))
    _write_steps(cues, intersections.arrays, shape, texts, style, written)
    return written


@kernel
def _text_bytes(cues: Array, texts: Texts) -> int:
    size = 0
    for cue in cues:
        for text in (cue.name, cue.ref, cue.destination, cue.destination_ref, cue.exit_number, cue.roundabout_name):
            size += int64(texts.first_byte[text + 1] - texts.first_byte[text])
    return size


@kernel
def _write_steps(cues: Array, passed: TableArrays, shape: Array, texts: Texts, style: _Style, room: StepsText) -> None:
    text, first_byte = room
    size = first_byte[0] = 0
    for step, cue in enumerate(cues):
        size = _names(text, size, cue, texts)
        size = _travel(text, size, cue, style.weight_per_second)
        size = _geometry(text, size, shape[cue.row : cue.end_row + 1], style)
        size = write_literal(text, size, _INTERSECTIONS)
        size = write_intersections(text, size, passed, step)
        size = _maneuver(text, size, cue)
        size = first_byte[step + 1] = write_closing(text, size, END_OF_OBJECT)


@inline
def _names(text: Array, size: int, cue: Record, texts: Texts) -> int:
    size = _member(text, size, _NAME, texts, cue.name)
    for key, name in ((_REF, cue.ref), (_EXITS, cue.exit_number), (_ROTARY_NAME, cue.roundabout_name)):
        if name:
            size = _member(text, size, key, texts, name)
    if cue.destination or cue.destination_ref:
        size = write_literal(text, size, _DESTINATIONS)
        size = _items(text, size, texts, cue.destination_ref)
        if cue.destination and cue.destination_ref:
            size = write_literal(text, size, _AFTER_REFS)
        size = _items(text, size, texts, cue.destination)
        size = write_literal(text, size, END_OF_STRING)
    return size


@inline
def _member(text: Array, size: int, key: Array, texts: Texts, name: int) -> int:
    size = write_literal(text, size, key)
    return write_string(text, size, texts.utf8[texts.first_byte[name] : texts.first_byte[name + 1]])


@subroutine
def _items(text: Array, size: int, texts: Texts, listed: int) -> int:
    for character in texts.utf8[texts.first_byte[listed] : texts.first_byte[listed + 1]]:
        if character == _SEMICOLON:
            size = write_literal(text, size, _BETWEEN_ITEMS)
        else:
            size = write_character(text, size, character)
    return size


@inline
def _travel(text: Array, size: int, cue: Record, weight_per_second: float) -> int:
    """Ticks and centimetres are both hundredths."""
    size = write_literal(text, size, _MODES[cue.mode])
    size = write_literal(text, size, _SIDES[cue.driving_side])
    weight = int64(cue.duration * weight_per_second + 0.5)
    for key, hundredths in ((_WEIGHT, weight), (_DURATION, int64(cue.duration)), (_DISTANCE, int64(cue.distance))):
        size = write_literal(text, size, key)
        size = write_hundredths(text, size, hundredths)
    return size


@inline
def _geometry(text: Array, size: int, part: Array, style: _Style) -> int:
    size = write_literal(text, size, _GEOMETRY)
    if style.polyline_unit != _GEOJSON:
        length = encode_part(part, style.polyline_unit, style.scratch)
        return write_string(text, size, style.scratch[:length])
    size = write_literal(text, size, _LINE)
    size = write_points(text, size, part)
    if len(part) == 1:  # A line has at least two.
        size = write_points(text, size, part)
    size = write_closing(text, size, END_OF_LIST)
    return write_closing(text, size, END_OF_OBJECT)


@inline
def _maneuver(text: Array, size: int, cue: Record) -> int:
    size = write_literal(text, size, _KINDS[cue.kind])
    size = write_degrees(text, size, cue.lon)
    size = write_degrees(text, size, cue.lat)
    size = write_closing(text, size, END_OF_LIST)
    for key, bearing in ((_BEFORE, cue.bearing_before), (_AFTER, cue.bearing_after)):
        size = write_literal(text, size, key)
        size = write_integer(text, size, int64(bearing))
    size = write_literal(text, size, _MODIFIERS[cue.modifier])
    if cue.exit:
        size = write_literal(text, size, _EXIT)
        size = write_integer(text, size, int64(cue.exit))
    return write_closing(text, size, END_OF_OBJECT)
