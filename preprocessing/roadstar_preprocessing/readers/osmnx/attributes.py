"""The attributes of nodes and edges. GraphML makes each of them text, and merging may make each a list."""

import ast
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

Attributes: TypeAlias = Mapping[str, Any]

_ABSENT = ("", "nan", "None", "<NA>")
_BARE_NAN = re.compile(r"(?<=[\[ ])nan(?=[,\]])")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)|np\.(True|False)_")  # As in "[np.float64(30.0)]".


def values(value: object) -> list[str]:
    """Sorted, since OSMnx lists them in no order."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(_BARE_NAN.sub("None", _NUMPY_SCALAR.sub(r"\1\2", value)))
    listed = value if isinstance(value, list | tuple | set | np.ndarray) else [value]
    return sorted(text for text in map(str, listed) if text not in _ABSENT)


def whole_number(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"-?\d{1,18}", str(value)) else None


def own_speed(edge: Attributes, attribute: str) -> float:
    """`travel_time` or `speed_kph`, the slower reading of a list; NaN if there is none that can be used."""
    try:
        numbers = [float(text) for text in values(edge.get(attribute))]
    except ValueError:
        return math.nan
    if not numbers or not all(0 <= number < math.inf for number in numbers):
        return math.nan
    return sum(numbers) if attribute == "travel_time" else min(numbers) or math.nan
