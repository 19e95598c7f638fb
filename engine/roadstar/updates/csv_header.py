"""Which column of a CSV holds what, by the names in its header."""

import re
from typing import NamedTuple

from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.core.units import KM_PER_MILE, KMH_PER_MPS

OSRM_COLUMNS = {"from_node": 0, "to_node": 1, "kmh": 2}
_MAX_NAME_CHARACTERS = 60

# These are patterns of a name in lower case, without spaces or punctuation.
_KMH = "kmh|kph|kmph|kmperh(our)?"
_KMH_PER_UNIT = {
    _KMH: 1.0,
    "mph|mih|mi(les)?perh(our)?": KM_PER_MILE,
    "mps|ms|m(eters|etres)?pers(ec|econd)?": KMH_PER_MPS,
}
_UNIT = "|".join(_KMH_PER_UNIT)
_QUALIFIERS = "(avg|average|mean|median|current|live|observed|measured|actual|new|traffic|travel|segment|in){0,3}"
_NODE = "(osm|node)(osm|node)?(id)?"
_FROM, _TO = "(from|start|source)", "(to|end|target)"
_SURE_NODE = re.compile(f"u|v|({_FROM}|{_TO}){_NODE}|{_NODE}({_FROM}|{_TO})")
_NOT_A_SPEED = re.compile(
    "len|dist|time|dur|sec|weight|rate|cost|max|limit|free|ratio|factor|percent|reduc|node|way|id$"
)
# For each field, the first of its patterns that fits any name wins.
_NAMES = {
    "from_node": [f"{_FROM}{_NODE}|{_NODE}{_FROM}|u", "(id)?from(id)?", f"{_FROM}(id)?"],
    "to_node": [f"{_TO}{_NODE}|{_NODE}{_TO}|v", "(id)?to(id)?", f"{_TO}(id)?"],
    "way": ["(osm)?way(osm)?(id)?", "osmid"],
    "direction": ["direction"],
    "ttl_s": ["ttl(s|secs?|seconds)?"],
    "kmh": [f"(speed)?({_KMH})|speed", f"{_QUALIFIERS}((speed|velocity){_QUALIFIERS}({_UNIT})?|{_UNIT}){_QUALIFIERS}"],
}


class Layout(NamedTuple):
    columns: dict[str, int]  # by field
    kmh_per_unit: float = 1.0


def layout_of(header: list[str], *, is_comment: bool) -> Layout | None:
    """None if these are not the names of a key and a speed."""
    names = plain_names(header)
    columns = named_columns(header, names, {})
    if not is_comment and _is_in_osrm_s_order(names, columns):
        columns = OSRM_COLUMNS | columns
    if "way" in columns:
        _settle_nodes_beside_ways(header, names, columns)
    else:
        columns.pop("direction", None)  # A pair of nodes has its own.
    if "kmh" not in columns or not ("way" in columns or {"from_node", "to_node"} <= columns.keys()):
        return None
    if "ttl_s" not in columns and any(name.startswith("ttl") for name in names):
        raise InvalidRequestError("A column for how long speeds hold must be in seconds, and named ttl_s.")
    return Layout(columns, kmh_per_unit(names[columns["kmh"]]))


def plain_names(header: list[str]) -> list[str]:
    return [re.sub("[^a-z0-9]", "", name[:_MAX_NAME_CHARACTERS].lower()) for name in header]


def named_columns(header: list[str], names: list[str], further_fields: dict[str, list[str]]) -> dict[str, int]:
    columns = {}
    for field, patterns in (_NAMES | further_fields).items():
        for pattern in patterns:
            fitting = [column for column, name in enumerate(names) if re.fullmatch(pattern, name)]
            if len(fitting) > 1:
                first, second = (quoted(header[column]) for column in fitting[:2])
                raise InvalidRequestError(f"The columns {first} and {second} could each be {field}. Rename one.")
            if fitting:
                columns[field] = fitting[0]
                break
    return columns


def _is_in_osrm_s_order(names: list[str], columns: dict[str, int]) -> bool:
    """Then its other two may have any names, such as those of another language, unless one speaks against it."""
    if len(names) < len(OSRM_COLUMNS) or "from" not in names[0] or _NOT_A_SPEED.search(names[2]):
        return False
    return all(columns.get(field, column) == column for field, column in OSRM_COLUMNS.items())


def _settle_nodes_beside_ways(header: list[str], names: list[str], columns: dict[str, int]) -> None:
    """There, `start` and `end` may well be times, and `source` a provider."""
    nodes = [columns[field] for field in ("from_node", "to_node") if field in columns]
    if nodes == [0, 1] or all(_SURE_NODE.fullmatch(names[column]) for column in nodes):
        return
    if len(nodes) == 2:
        first, second = (quoted(header[column]) for column in nodes)
        raise InvalidRequestError(
            f"If {first} and {second} are nodes, name them from_node and to_node; or remove them."
        )
    columns.pop("from_node", None)
    columns.pop("to_node", None)


def kmh_per_unit(name: str) -> float:
    return next((factor for unit, factor in _KMH_PER_UNIT.items() if re.search(f"({unit}){_QUALIFIERS}$", name)), 1.0)
