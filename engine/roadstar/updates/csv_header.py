"""Which column of a CSV holds what, by the names in its header."""

import re
from typing import NamedTuple

from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.core.units import KMH_PER_MPS

_NODE = "(osm|node|id)*"
_KMH_PER_UNIT = {"(?<!k)mph|milesperh": 1.609344, "mps|ms$|mpers": KMH_PER_MPS}
_MAX_NAME_CHARACTERS = 60
# For each field, patterns of a name in lower case, without spaces or punctuation. The first that fits any wins.
_NAMES = {
    "from_node": [f"{_NODE}(from|start|source){_NODE}|u"],
    "to_node": [f"{_NODE}(to|end|target){_NODE}|v"],
    "way": ["(osm)?way(osm)?(id)?", "osmid"],
    "direction": ["direction"],
    "ttl_s": ["ttls?"],
    "kmh": [
        "(speed)?(kmh|kph)|speed",
        "(?!.*(max|limit|free|ratio|factor|percent|pct|std)).*(speed|velocity|kmh|kph|mph).*",
    ],
}


class Layout(NamedTuple):
    columns: dict[str, int]  # by field
    kmh_per_unit: float = 1.0


WITHOUT_HEADER = Layout({"from_node": 0, "to_node": 1, "kmh": 2})  # as OSRM has it


def layout_of(header: list[str]) -> Layout | None:
    """None if these are not the names of a key and a speed."""
    names = [re.sub("[^a-z0-9]", "", name[:_MAX_NAME_CHARACTERS].lower()) for name in header]
    columns = {}
    for field, patterns in _NAMES.items():
        for pattern in patterns:
            fitting = [column for column, name in enumerate(names) if re.fullmatch(pattern, name)]
            if len(fitting) > 1:
                first, second = (quoted(header[column]) for column in fitting[:2])
                raise InvalidRequestError(f"The columns {first} and {second} could each be {field}. Rename one.")
            if fitting:
                columns[field] = fitting[0]
                break
    if "kmh" not in columns or not ("way" in columns or {"from_node", "to_node"} <= columns.keys()):
        return None
    return Layout(columns, _kmh_per_unit(names[columns["kmh"]]))


def _kmh_per_unit(name: str) -> float:
    return next((factor for unit, factor in _KMH_PER_UNIT.items() if re.search(unit, name)), 1.0)
