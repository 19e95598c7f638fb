"""The arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from roadstar.core.errors import InvalidRequestError, quoted

Accuracy = Annotated[float | None, Option(help="The standard error of a point; by default estimated.")]
ArriveBy = Annotated[str | None, Option(help="When to arrive, in ISO 8601.", metavar="TIME")]
Classes = Annotated[list[str] | None, Option(help="toll, motorway, ferry, tunnel, unpaved or steps, with commas.")]
ColumnName = Annotated[str | None, Option(help="If its name is not a usual one.", metavar="NAME")]
ColumnNames = Annotated[list[str] | None, Option(help="A second is for the destinations.", metavar="NAME")]
Crs = Annotated[list[str] | None, Option(help="Where a file states none; such as EPSG:3763.", metavar="CODE")]
DepartAt = Annotated[str | None, Option(help="`now`, or ISO 8601; local time if it has no offset.", metavar="TIME")]
Discouraged = Annotated[list[str] | None, Option(help="Such as toll=3, with commas.", metavar="CLASS=FACTOR")]
ExceptForStops = Annotated[bool, Option("--except-for-stops", help="Enter those classes to serve a point there.")]
GraphDirectory = Annotated[Path, Argument(metavar="DIR", help="A graph directory.", show_default=False)]
Layer = Annotated[list[str] | None, Option(help="The layer or sheet, in a file of several.", metavar="NAME")]
LinesOutput = Annotated[Path, Option("--output", "-o", metavar="OUT", help=".geojson, .parquet, .gpkg, .csv or .gpx.")]
MaxGap = Annotated[float | None, Option(help="A longer time between two points splits a trace.")]
Metric = Annotated[str | None, Option(help="time or distance.")]
ProfileName = Annotated[str | None, Option(help="One of the graph's profiles; by default its first.")]
Radius = Annotated[float | None, Option(help="How far a point may be from a road; 1000 by default.")]
Scheduler = Annotated[str | None, Option(help="Compute on this Dask cluster.", metavar="ADDRESS")]
Strict = Annotated[bool, Option(help="Stop at a point that cannot be used. Otherwise its results are left empty.")]
TimeFormat = Annotated[str | None, Option(help="As for strptime, such as '%d/%m/%Y %H:%M:%S'.")]
TopSpeed = Annotated[float | None, Option(help="Of the vehicle; for a walker or a cyclist, their pace.")]
TraceColumn = Annotated[str | None, Option(help="The one that names each row's trace.", metavar="NAME")]
Traces = Annotated[list[Path], Argument(metavar="TRACES...", help="GPX, or CSV or Parquet with a row a point.")]
WalkKmh = Annotated[float | None, Option(help="Count the walk between each point and its road, at this speed.")]


def avoiding(classes: list[str] | None, except_for_stops: bool) -> dict[str, Any] | None:
    if not classes:
        return None
    return {"classes": _words(classes), "except_for_stops": except_for_stops}


def discouraging(factors: list[str] | None) -> dict[str, Any] | None:
    if not factors:
        return None
    if bare := [word for word in _words(factors) if "=" not in word]:
        raise InvalidRequestError(f"--discourage: give {quoted(bare[0])} a factor, as in toll=3")
    return {"classes": dict(word.split("=", 1) for word in _words(factors))}


def _words(values: list[str]) -> list[str]:
    return ",".join(values).replace(",", " ").split()


def travel_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those that `table` and `routes` share, from the command's `locals()`."""
    options = {
        name: arguments[name] for name in ("profile", "metric", "depart_at", "arrive_by", "radius_m", "walk_kmh")
    }
    options["avoid"] = avoiding(arguments["avoid"], arguments["except_for_stops"])
    options["discourage"] = discouraging(arguments["discourage"])
    options["vehicle"] = given({"top_speed_kmh": arguments["top_speed_kmh"]}) or None
    return given(options)


def given(arguments: dict[str, Any], *others: str) -> dict[str, Any]:
    """The options that were set, so that the engine's own defaults hold for the rest."""
    return {name: value for name, value in arguments.items() if value is not None and name not in others}
