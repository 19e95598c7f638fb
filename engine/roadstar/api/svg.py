"""The small drawings that a notebook shows of a route and of an isochrone. They hold no text but numbers."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from roadstar.core.arrays import Array

_SIDE = 360  # pixels, of the longer one
_MARGIN = 12
_LINE_HEIGHT = 18
_MIN_WIDTH = 200  # for the caption
_MIN_EXTENT = 1e-6  # degrees
_BLUE, _GREY, _RED = "#1f6feb", "#9aa4af", "#d1242f"


class _Canvas:
    """North is up, and a metre is as long across as it is up."""

    def __init__(self, lines: Sequence[Array]) -> None:
        self._origin = lines[0][0]
        flat = self._flat(np.concatenate(lines))
        extent = np.ptp(flat, axis=0)
        self._corner = flat.min(axis=0)
        self._scale = _SIDE / max(extent.max(), _MIN_EXTENT)
        self._size = extent * self._scale + 2 * _MARGIN

    def pixels(self, line: Array) -> Array:
        placed: Array = ((self._flat(line) - self._corner) * self._scale + _MARGIN).round(1)
        return placed

    def path(self, lines: Iterable[Array], style: str) -> str:
        strokes = ("M" + " ".join(f"{x:g},{y:g}" for x, y in self.pixels(line).tolist()) for line in lines)
        return f'<path d="{"".join(strokes)}" stroke-linejoin="round" {style}/>'

    def svg(self, parts: Iterable[str], caption: str) -> str:
        width, height = max(self._size[0], _MIN_WIDTH), self._size[1] + _LINE_HEIGHT
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}">'
            f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}'
            f'<text x="{_MARGIN}" y="{height - _MARGIN / 2:.0f}" font-family="sans-serif" font-size="13">'
            f"{caption}</text></svg>"
        )

    def _flat(self, line: Array) -> Array:
        east, north = (line - self._origin).T
        east = (east + 180) % 360 - 180  # across the antimeridian
        return np.column_stack([east * math.cos(math.radians(self._origin[1])), -north])


def route_svg(lines: list[Array], stops: list[tuple[float, float]], duration_s: float, distance_m: float) -> str:
    """Any lines after the first are alternatives. The last stop is red."""
    canvas = _Canvas(lines)
    parts = [
        canvas.path(lines[1:], f'fill="none" stroke="{_GREY}" stroke-width="2"'),
        canvas.path(lines[:1], f'fill="none" stroke="{_BLUE}" stroke-width="3"'),
    ]
    for number, (x, y) in enumerate(canvas.pixels(np.array(stops)).tolist(), 1):
        fill = _RED if number == len(stops) else "white"
        parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="5" fill="{fill}" stroke="black"/>')
    return canvas.svg(parts, f"{duration_s / 60:,.1f} min, {distance_m / 1000:,.1f} km")


def isochrone_svg(features: list[dict[str, Any]]) -> str | None:
    """The areas nest and are translucent, so the nearest is the darkest."""
    areas = [[np.array(ring) for part in each["geometry"]["coordinates"] for ring in part] for each in features]
    if not any(areas):
        return None
    canvas = _Canvas([ring for rings in areas for ring in rings])
    style = f'fill="{_BLUE}" fill-opacity="{min(0.3, 1 / len(areas)):.2f}" fill-rule="evenodd"'
    name, divisor, unit = ("limit_s", 60, "min") if "limit_s" in features[0]["properties"] else ("limit_m", 1000, "km")
    limits = ", ".join(f"{limit / divisor:.3g}" for limit in sorted(each["properties"][name] for each in features))
    return canvas.svg((canvas.path(rings, style) for rings in areas), f"Within {limits} {unit}")
