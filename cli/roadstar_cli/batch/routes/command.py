"""One job, from its file of pairs to its routes, and what the user sees of it."""

import logging
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from roadstar.engine import Engine
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.formats import Format, format_for
from roadstar_cli.batch.output import replacing
from roadstar_cli.batch.readers.columns import DestinationColumns, OriginColumns, PairColumns, for_each_side
from roadstar_cli.batch.readers.points import PairFile, read_pairs
from roadstar_cli.batch.routes.task import Routed, RoutesTask, layout_for, query_with
from roadstar_cli.batch.screening import faults_at
from roadstar_cli.batch.workers import Workers
from roadstar_cli.display import progress_display

log = logging.getLogger("roadstar")
PAIRS_PER_TASK = 1000


def read_pair_file(path: Path, id_column: str | None, given: Mapping[str, Sequence[str]]) -> PairFile:
    if any(len(names) == 1 for role, names in given.items() if role in ("lon", "lat", "geometry")):
        raise BatchError("Name each column of points twice: for the origins, and then for the destinations.")
    origin, destination = for_each_side(given, 2, "end")
    return read_pairs(path, PairColumns(id_column), (OriginColumns(**origin), DestinationColumns(**destination)))


@dataclass(frozen=True)
class RoutesJob:
    workers: Workers
    pairs: PairFile
    output: Path
    options: Mapping[str, Any]
    """The fields of a query, other than its points."""
    strict: bool = False

    def run(self) -> None:
        output_format, query = format_for(self.output), query_with(self.options)
        if output_format.is_gpx and not query.geometry:
            raise BatchError("A GPX file needs the lines, so leave out --no-geometry.")
        engine = Engine.open(self.workers.directory)
        engine.held(query)  # An option that the graph cannot serve would fail every task.
        total, counts = len(self.pairs.origins.ids), Counter[str]()
        with replacing(self.output, [self.pairs.origins.path], "routes") as file, progress_display() as display:
            bar = display.add_task("Routing", total=total, note="")

            def encoded(outcomes: Iterator[Routed]) -> Iterator[Any]:
                for outcome in outcomes:
                    self._report(engine, outcome, first=counts["seen"])
                    counts.update(seen=len(outcome.has_route), routed=int(outcome.has_route.sum()))
                    counts.update(unusable=int(outcome.lacks_road.any(axis=0).sum()))
                    display.update(bar, completed=counts["seen"], note=f"{counts['seen']:,} of {total:,} pairs")
                    yield outcome.encoded

            tasks = self._tasks({**self.options, **query.fixed_moments()}, output_format)
            with closing(self.workers.compute(engine, tasks, 2 * total)) as outcomes:
                output_format.write(file, layout_for(self.pairs.labels, query, engine.graph), encoded(outcomes))
            if counts["unusable"] == total:
                raise BatchError(f"No pair of {self.pairs.origins.path} can be used.")

        unrouted = total - counts["routed"] - counts["unusable"]
        left_empty = f" Pairs with a point at fault: {counts['unusable']:,}." if counts["unusable"] else ""
        left_empty += f" Pairs with no route: {unrouted:,}." if unrouted else ""
        routes = "1 route" if counts["routed"] == 1 else f"{counts['routed']:,} routes"
        print(f"Wrote {routes} to {self.output}.{left_empty}", file=sys.stderr)

    def _tasks(self, options: Mapping[str, Any], output_format: Format) -> Iterator[RoutesTask]:
        origins, destinations, labels = self.pairs
        for first in range(0, len(origins.ids), PAIRS_PER_TASK):
            rows = slice(first, first + PAIRS_PER_TASK)
            own_labels = {name: values[rows] for name, values in labels.items()}
            yield RoutesTask(origins.locations[rows], destinations.locations[rows], own_labels, options, output_format)

    def _report(self, engine: Engine, outcome: Routed, first: int) -> None:
        """The rows at fault among those of one task."""
        ends = {"origin": self.pairs.origins, "destination": self.pairs.destinations}
        options = {name: value for name, value in self.options.items() if name != "geometry"}
        faults = [
            (row, f"{points.row(row)}, {end}: {fault}")
            for (end, points), lacks_road in zip(ends.items(), outcome.lacks_road, strict=True)
            for row, fault in faults_at(first + np.flatnonzero(lacks_road), points, engine, options).items()
        ]
        for _, message in sorted(faults, key=lambda fault: fault[0]):
            if self.strict:
                raise BatchError(message)
            log.warning("%s", message)
