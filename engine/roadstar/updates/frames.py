"""An update in a frame or a series. One that is keyed like `to_networkx` becomes a report for each segment."""

from typing import Any

import numpy as np
import pandas as pd

from roadstar.api.traffic import SPEED_NAMES
from roadstar.core.arrays import Array, owners
from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.core.units import CM_PER_METRE, KMH_PER_MPS, TICKS_PER_SECOND
from roadstar.graph.edge_keys import keys_of, nodes_at
from roadstar.graph.lines import dart_points
from roadstar.graph.network import Network
from roadstar.graph.roads import Roads
from roadstar.traffic.reports import MAX_KMH, REPORT, SEGMENT
from roadstar.updates.reading import Update, read_speeds

_KEYS = ("u", "v", "key")
_TIME_COLUMN = "travel_time"
_OTHER_COLUMNS = ("way", "way_id", "osmid", "direction", "from_node", "to_node", "from", "to", "ttl_s")
_MAX_KEY_CHARACTERS = 40
_TIME_TOLERANCE_S = 0.1  # OSMnx has rounded its own to that.


def read_frame(roads: Roads, network: Network, given: Any) -> Update:
    frame = _with_keys_as_columns(given)
    if "u" not in frame or "v" not in frame:
        fields = frame[[name for name in (*SPEED_NAMES, *_OTHER_COLUMNS) if name in frame]].convert_dtypes()
        return read_speeds(fields.to_dict("records"))

    row, darts = _darts_of(roads, network, frame)
    kmh = _speeds(network, frame.iloc[row].set_axis(row), darts)
    darts, kmh = darts[~np.isnan(kmh)], kmh[~np.isnan(kmh)]
    first, points = dart_points(network.edges, darts)
    starts = np.delete(np.arange(len(points)), first[1:] - 1)

    reports = np.empty(len(starts), REPORT)
    reports["id"] = roads.points.node_id[points[starts]]
    reports["to_node"] = roads.points.node_id[points[starts + 1]]
    reports["directions"] = SEGMENT
    reports["kmh"] = kmh[owners(first)[starts]]
    reports["expires_at"] = np.inf
    return Update(None, reports)


def _with_keys_as_columns(given: Any) -> Any:
    frame = given.to_frame(given.name or "kmh") if given.ndim == 1 else pd.DataFrame(given)
    levels = frame.index.names
    if len(levels) in (2, 3) and not any(levels) and "u" not in frame:  # as from a dictionary of edges
        frame = frame.rename_axis(_KEYS[: len(levels)])
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame] or None)
    if not frame.columns.isin([*SPEED_NAMES, _TIME_COLUMN]).any():
        raise InvalidRequestError("speeds: name a column, or the series, speed_kph (km/h) or travel_time (seconds)")
    return frame


def _darts_of(roads: Roads, network: Network, frame: Any) -> tuple[Array, Array]:
    """Each row, with its dart. Without a key, a row stands for all darts between its two nodes."""
    edges, names = network.edges, [name for name in _KEYS if name in frame]
    given = frame[names].apply(pd.to_numeric, errors="coerce").reset_index(drop=True).reset_index(names="row")
    is_named = np.isin(nodes_at(roads, edges, np.arange(len(edges.junction_first_dart) - 1)), given["u"])
    darts = np.flatnonzero(is_named[edges.dart_junction] & (np.diff(edges.dart_first_vertex) > 0))
    known = pd.DataFrame(keys_of(roads, network, darts)._asdict() | {"dart": darts})

    matches = given.merge(known, "left", on=names)
    if len(unknown := matches["row"][matches["dart"].isna()]):
        raise InvalidRequestError(
            f"speeds: {_edge_at(frame, unknown.iloc[0])} is not an edge of this profile's `to_networkx()`; "
            f"{len(unknown):,} of {len(frame):,} rows are not. Take the edges from there, or give speeds by `way`."
        )
    return matches["row"].to_numpy(), matches["dart"].to_numpy(np.int64)


def _speeds(network: Network, frame: Any, darts: Array) -> Array:
    """In km/h, or NaN. All edges have a travel time from the start, so a speed beside it is what counts."""
    vertices = network.edges.dart_first_vertex[darts]
    metres = network.vertices.length[vertices] / CM_PER_METRE
    speed_columns = [name for name in SPEED_NAMES if name in frame]
    if len(speed_columns) > 1:
        raise InvalidRequestError(f"speeds: the columns {' and '.join(speed_columns)} could each be the speed")
    stated = _numbers(frame, speed_columns[0]) if speed_columns else np.full(len(frame), np.nan)
    seconds = _numbers(frame, _TIME_COLUMN) if _TIME_COLUMN in frame else np.full(len(frame), np.nan)
    # It may have been rounded. A row with no key has that of just one of its darts.
    change_s = np.abs(seconds - network.vertices.duration[vertices] / TICKS_PER_SECOND)
    is_as_built = pd.Series(change_s <= np.where(np.isnan(stated), 0, _TIME_TOLERANCE_S), frame.index)
    seconds[is_as_built.groupby(level=0).transform("any")] = np.nan

    with np.errstate(divide="ignore", invalid="ignore"):
        kmh = np.where(np.isnan(stated), metres / seconds * KMH_PER_MPS, stated)
        are_at_odds = np.abs(metres / stated * KMH_PER_MPS - seconds) > _TIME_TOLERANCE_S
    faults = {
        f"its {_TIME_COLUMN} was changed, and does not fit its speed. Drop one of the two columns": are_at_odds,
        f"that is not a speed of 0 to {MAX_KMH} km/h": (kmh < 0) | (kmh > MAX_KMH),
    }
    for message, is_at_fault in faults.items():
        if is_at_fault.any():
            raise InvalidRequestError(f"speeds: at {_edge_at(frame, int(is_at_fault.argmax()))}, {message}")
    return kmh


def _numbers(frame: Any, column: str) -> Array:
    numbers = pd.to_numeric(frame[column], errors="coerce")
    if len(wrong := np.flatnonzero(numbers.isna() & frame[column].notna())):
        value = quoted(frame[column].iloc[wrong[0]])
        raise InvalidRequestError(f"speeds: at {_edge_at(frame, wrong[0])}, the {column} {value} is not a number")
    return np.array(numbers.to_numpy(float, na_value=np.nan))


def _edge_at(frame: Any, row: int) -> str:
    keys = (str(frame[name].iloc[row])[:_MAX_KEY_CHARACTERS] for name in _KEYS if name in frame)
    return f"({', '.join(keys)})"
