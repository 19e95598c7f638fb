"""The steps of a path, as arrays. A server can write them from those in a fraction of the time that objects take."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from roadstar.api.results import Leg
from roadstar.core.arrays import Array
from roadstar.graph.roads import Texts
from roadstar.guidance.intersection_table import IntersectionTable


class StepTable(NamedTuple):
    cues: Array  # CUE
    intersections: IntersectionTable
    shape: Array
    texts: Texts


@dataclass(slots=True, kw_only=True)
class TabledLeg(Leg):
    """One of a query that `needs_step_tables`. It also has `steps`, but only if they have words."""

    tables: list[StepTable] = field(repr=False)
    departure: datetime | None = field()
    arrival: datetime | None = field()


def tabled(leg: Leg, tables: list[StepTable]) -> TabledLeg:
    own = leg.duration_s, leg.distance_m, leg.cost, leg.summary, leg.steps, leg.details, leg.annotations
    return TabledLeg(*own, tables=tables, departure=leg.departure, arrival=leg.arrival)
