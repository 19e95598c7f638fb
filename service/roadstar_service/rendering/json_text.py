"""Documents as JSON text. orjson writes dataclasses and arrays as they are."""

import orjson

from roadstar_service.rendering.intersections import intersections_json


def to_json(document: object) -> bytes:
    return orjson.dumps(document, intersections_json, orjson.OPT_SERIALIZE_NUMPY)
