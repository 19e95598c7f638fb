"""GPX 1.0 and 1.1, as a stream. Each track or route is a trace, and a track's segments follow one another."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

import numpy as np

from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.fixes import CHUNK_ROWS, Chunk, TraceKey

log = logging.getLogger("roadstar")
_TRACES, _POINTS = ("trk", "rte"), ("trkpt", "rtept")


class _Point(NamedTuple):
    trace: TraceKey
    lon: str
    lat: str
    time: str


def gpx_chunks(path: Path) -> Iterator[Chunk]:
    points, count = _points(path), 0
    while some := list(islice(points, CHUNK_ROWS)):
        keys, lons, lats, times = zip(*some, strict=True)
        traces = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        trace_of_row = np.array([traces[key] for key in keys])
        numbers = range(count + 1, count + len(some) + 1)
        yield Chunk("point", numbers, list(traces), trace_of_row, lons, lats, times, is_utc=True)
        count += len(some)
    if not count:
        raise BatchError("it has no track or route with points. Waypoints alone have no order.")


def _points(path: Path) -> Iterator[_Point]:
    ancestors: list[Element] = []
    trace, number, has_points = TraceKey(path.stem), 0, False
    try:
        for event, element in iterparse(path, ("start", "end")):
            tag = _local(element)
            if event == "start":
                ancestors.append(element)
                if tag in _TRACES:
                    number += 1
                    trace = TraceKey(path.stem, owner=str(number))
                continue
            ancestors.pop()
            if tag == "name" and ancestors and _local(ancestors[-1]) in _TRACES:
                trace = trace._replace(label=_text(element) or trace.label)
            elif tag in _POINTS:
                time = next((_text(child) for child in element if _local(child) == "time"), "")
                yield _Point(trace, element.get("lon", ""), element.get("lat", ""), time)
                has_points = True
            if tag in (*_POINTS, *_TRACES, "wpt") and ancestors:
                ancestors[-1].remove(element)  # So the tree never grows.
    except (ParseError, LookupError, ValueError) as error:
        if not has_points:
            raise BatchError(f"it is not well-formed XML: {error}.") from None
        log.warning("%s is cut short or damaged (%s). The points before that are used.", path, error)


def _local(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element) -> str:
    return (element.text or "").strip()
