"""The commands. Each imports what it needs when it runs, so that `--help` and mistakes answer at once."""

import gc
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import orjson
import typer
from typer import Argument, Option

from roadstar.core.errors import InvalidRequestError, MapError
from roadstar_cli.flags import (
    Accuracy,
    ArriveBy,
    Classes,
    ColumnName,
    ColumnNames,
    Crs,
    DepartAt,
    Discouraged,
    ExceptForStops,
    GraphDirectory,
    Layer,
    LinesOutput,
    MaxGap,
    Metric,
    ProfileName,
    Radius,
    Scheduler,
    Strict,
    TimeFormat,
    TopSpeed,
    TraceColumn,
    Traces,
    WalkKmh,
    avoiding,
    discouraging,
    given,
    travel_options,
)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def roadstar(
    context: typer.Context, show_version: Annotated[bool, Option("--version", help="Print the version.")] = False
) -> None:
    """Exact road routing on OpenStreetMap data."""
    if context.invoked_subcommand is None:
        print(f"roadstar {version('roadstar')}" if show_version else context.get_help())


@app.command()
def build(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write the graph.")],
    source: Annotated[str | None, Argument(metavar="MAP", help="A file, or an http(s) address.")] = None,
    place: Annotated[str | None, Option(help='A place to fetch in place of MAP, such as "Lyon, France".')] = None,
    profile: Annotated[
        list[str] | None, Option(help="car (the default), bike, foot, truck, wheelchair or TOML files, with commas.")
    ] = None,
    clip: Annotated[
        str | None, Option(help="Keep only the roads in this box, or in a GIS file's polygons.", metavar="W,S,E,N|FILE")
    ] = None,
    metrics: Annotated[str, Option(help="What routes can minimise. Time alone takes less room.")] = "time,distance",
    landmarks: Annotated[int, Option(help="How many landmarks ALT gets.")] = 16,
    left_hand_traffic: Annotated[
        bool | None,
        Option("--left-hand-traffic/--right-hand-traffic", help="For the whole map; by default each country's side."),
    ] = None,
    speeds_from: Annotated[
        str | None, Option(help="travel_time or speed_kph: an OSMnx graph's own, for the first profile.")
    ] = None,
    typical_speeds: Annotated[
        Path | None, Option(help="Speeds by hour of the week, for requests with a time.", metavar="SPEEDS.csv")
    ] = None,
    elevation: Annotated[
        list[Path] | None, Option(help="SRTM tiles or GeoTIFFs, for hills. It may be repeated.", metavar="FILE|DIR")
    ] = None,
) -> None:
    """Turn a map into a graph directory."""
    if (source is None) == (place is None):
        raise InvalidRequestError("Give either a MAP or --place.")
    with _importing():
        import roadstar_preprocessing as preprocessing
        from roadstar.core.heap import use_one_heap
        from roadstar.storage.manifest import read_manifest
        from roadstar_cli.description import describe
        from roadstar_cli.display import showing_stages

    use_one_heap()
    _clean_up_when_stopped()
    with showing_stages() as progress:
        preprocessing.build(
            preprocessing.Place(str(place)) if source is None else source,
            output,
            profile=",".join(profile or ["car"]),
            clip=clip,
            metrics=metrics,
            landmarks=landmarks,
            left_hand_traffic=left_hand_traffic,
            speeds_from=speeds_from,
            typical_speeds=typical_speeds,
            elevation=elevation or (),
            progress=progress,
        )
    print(describe(read_manifest(output)))


@app.command()
def serve(
    graph: Annotated[
        str | None, Argument(metavar="[DIR|MAP]", help="A graph, or a map to build first; by default a demo town.")
    ] = None,
    host: Annotated[str | None, Option(help="127.0.0.1 by default.")] = None,
    port: Annotated[int | None, Option(help="8000 by default; 0 takes any free port.")] = None,
    workers: Annotated[int | None, Option(help="Processes, which share one mapped graph; 1 by default.")] = None,
    profile: Annotated[str | None, Option(help="The profiles to build, when serving a MAP.")] = None,
    traffic_feed: Annotated[str | None, Option(metavar="PATH|URL", help="Poll this for speeds and closures.")] = None,
) -> None:
    """Answer queries over HTTP. Each flag is also a variable, such as ROADSTAR_PORT."""
    with _importing():
        from roadstar_service import server
        from roadstar_service.settings import load_settings

    flags = {"host": host, "port": port, "workers": workers, "profile": profile, "traffic_feed": traffic_feed}
    settings = load_settings(graph=graph, **flags)
    server.serve(_graph_directory(settings.graph, settings.profile), settings)


@contextmanager
def _importing() -> Iterator[None]:
    """Imports make many objects that last, and each collection would walk them all."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


def _graph_directory(source: str | None, profile: str | None) -> Path:
    """A map, or the demo town, is first built into the cache."""
    if source is not None and Path(source).is_dir():
        return Path(source)

    from roadstar.core.urls import is_url
    from roadstar_cli.display import showing_stages
    from roadstar_preprocessing.cached import cached_demo_town, cached_map

    if source is not None and not is_url(source) and not Path(source).exists():
        raise MapError(f"{source} does not exist. Name a graph directory or a map.")
    with showing_stages() as progress:
        return cached_demo_town(profile, progress) if source is None else cached_map(source, profile or "car", progress)


# Unknown options count as points, because a western longitude looks like one.
@app.command(context_settings={"ignore_unknown_options": True})
def route(
    directory: GraphDirectory,
    points: Annotated[list[str], Argument(metavar="LON,LAT LON,LAT [...]", show_default=False)],
    profile: ProfileName = None,
    metric: Metric = None,
    depart_at: DepartAt = None,
    arrive_by: ArriveBy = None,
    algorithm: Annotated[str | None, Option(help="auto, astar, bidirectional, dijkstra, greedy or ch.")] = None,
    heuristic: Annotated[str | None, Option(help="auto, great_circle, landmarks, hierarchy or zero.")] = None,
    weight: Annotated[float | None, Option(help="Above 1, A* orders by g + weight x h.")] = None,
    geometry: Annotated[str | None, Option(help="geojson, polyline, polyline6 or none.")] = None,
    radius_m: Radius = None,
    avoid: Classes = None,
    except_for_stops: ExceptForStops = False,
    discourage: Discouraged = None,
    top_speed_kmh: TopSpeed = None,
    height_m: float | None = None,
    width_m: float | None = None,
    length_m: float | None = None,
    weight_t: float | None = None,
    axle_load_t: float | None = None,
    hazmat: Annotated[bool | None, Option("--hazmat", help="The vehicle carries hazardous goods.")] = None,
    alternatives: Annotated[int | None, Option(help="Up to three other routes.")] = None,
    heading: Annotated[float | None, Option(help="Of travel at the first point, in degrees from north.")] = None,
    elevation: Annotated[bool, Option("--elevation", help="The height of each point of the line.")] = False,
    gpx: Annotated[bool, Option("--gpx", help="Print GPX in place of JSON.")] = False,
    steps: Annotated[bool, Option("--steps", help="Turn-by-turn steps.")] = False,
    language: Annotated[str | None, Option(help="Of the steps, such as de or pt-PT.")] = None,
    roundabout_exits: Annotated[bool, Option("--roundabout-exits", help="A second step at each roundabout.")] = False,
    voice_instructions: Annotated[bool, Option("--voice-instructions", help="What to say, and when.")] = False,
    banner_instructions: Annotated[bool, Option("--banner-instructions", help="What to show, and when.")] = False,
    voice_units: Annotated[str | None, Option(help="metric, imperial or british_imperial.")] = None,
    details: Annotated[bool, Option("--details", help="The way id, class and speed limit of each stretch.")] = False,
) -> None:
    """Print a route, as the JSON that the service would give."""
    options = given(locals(), "directory", "except_for_stops", "gpx")
    if unknown := [point for point in points if point.startswith("--")]:
        raise InvalidRequestError(f"No such option: {unknown[0]}")

    from roadstar.api.avoidance import Vehicle
    from roadstar.router import Router
    from roadstar_service.native.documents import route_document
    from roadstar_service.rendering.json_text import to_json

    options["vehicle"] = {name: options.pop(name, None) for name in Vehicle.model_fields}
    options["avoid"] = avoiding(avoid, except_for_stops)
    options["discourage"] = discouraging(discourage)
    found = Router.open(directory).route(**options)
    typer.echo(found.to_gpx().encode() if gpx else to_json(route_document(found)))  # Both are UTF-8 in any locale.


@app.command()
def table(
    directory: GraphDirectory,
    origins: Annotated[
        Path, Argument(metavar="ORIGINS", help="Points or zones: CSV, Parquet, a spreadsheet or a GIS file.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="A .csv or .parquet file to write.")],
    destinations: Annotated[Path | None, Argument(metavar="[DESTINATIONS]", help="By default the origins.")] = None,
    profile: ProfileName = None,
    metric: Metric = None,
    depart_at: DepartAt = None,
    arrive_by: ArriveBy = None,
    radius_m: Radius = None,
    avoid: Classes = None,
    except_for_stops: ExceptForStops = False,
    discourage: Discouraged = None,
    top_speed_kmh: TopSpeed = None,
    walk_kmh: WalkKmh = None,
    strict: Strict = False,
    id_column: ColumnNames = None,
    lon_column: ColumnNames = None,
    lat_column: ColumnNames = None,
    geometry_column: ColumnNames = None,
    crs: Crs = None,
    layer: Layer = None,
    scheduler: Scheduler = None,
) -> None:
    """Write the duration and distance from each origin to each destination."""
    from roadstar_cli.batch.table.command import write_table

    _clean_up_when_stopped()
    options = travel_options(locals())
    columns = {"id": id_column, "lon": lon_column, "lat": lat_column, "geometry": geometry_column}
    write_table(
        directory,
        [origins] if destinations is None else [origins, destinations],
        output,
        column_names=given(columns | {"crs": crs, "layer": layer}),
        options=options,
        scheduler=scheduler,
        strict=strict,
    )


@app.command()
def routes(
    directory: GraphDirectory,
    pairs: Annotated[Path, Argument(metavar="PAIRS", help="An origin and a destination in each row.")],
    output: LinesOutput,
    profile: ProfileName = None,
    metric: Metric = None,
    depart_at: DepartAt = None,
    arrive_by: ArriveBy = None,
    radius_m: Radius = None,
    avoid: Classes = None,
    except_for_stops: ExceptForStops = False,
    discourage: Discouraged = None,
    top_speed_kmh: TopSpeed = None,
    walk_kmh: WalkKmh = None,
    strict: Strict = False,
    geometry: Annotated[bool, Option(help="Whether to write each route's line.")] = True,
    id_column: ColumnName = None,
    lon_column: ColumnNames = None,
    lat_column: ColumnNames = None,
    geometry_column: ColumnNames = None,
    crs: Crs = None,
    layer: Layer = None,
    scheduler: Scheduler = None,
) -> None:
    """Write the route from each origin to its destination."""
    from roadstar_cli.batch.routes.command import RoutesJob, read_pair_file
    from roadstar_cli.batch.workers import Workers

    _clean_up_when_stopped()
    options = travel_options(locals())
    columns = {"lon": lon_column, "lat": lat_column, "geometry": geometry_column, "crs": crs, "layer": layer}
    pair_file = read_pair_file(pairs, id_column, given(columns))
    RoutesJob(Workers(directory, scheduler), pair_file, output, options | {"geometry": geometry}, strict).run()


@app.command()
def match(
    directory: GraphDirectory,
    traces: Traces,
    output: LinesOutput,
    profile: ProfileName = None,
    metric: Metric = None,
    avoid: Classes = None,
    accuracy_m: Accuracy = None,
    max_gap_s: MaxGap = None,
    details: Annotated[bool, Option("--details", help="A row for each stretch of a way.")] = False,
    id_column: TraceColumn = None,
    lon_column: ColumnName = None,
    lat_column: ColumnName = None,
    time_column: ColumnName = None,
    date_column: ColumnName = None,
    accuracy_column: ColumnName = None,
    time_format: TimeFormat = None,
    scheduler: Scheduler = None,
) -> None:
    """Write the roads that GPS traces followed."""
    from roadstar_cli.batch.matching.command import MatchJob
    from roadstar_cli.batch.processes import collect_rarely
    from roadstar_cli.batch.readers.columns import TraceColumns
    from roadstar_cli.batch.traces.feeding import TraceFiles
    from roadstar_cli.batch.workers import Workers

    collect_rarely()
    _clean_up_when_stopped()
    columns = TraceColumns(id_column, lon_column, lat_column, time_column, date_column, accuracy_column)
    options = {"profile": profile, "metric": metric, "avoid": avoiding(avoid, except_for_stops=False)}
    options = given(options | {"accuracy_m": accuracy_m, "max_gap_s": max_gap_s, "details": details})
    MatchJob(Workers(directory, scheduler), TraceFiles(traces, columns, time_format), output, options).run()


@app.command()
def learn(
    directory: GraphDirectory,
    traces: Traces,
    output: Annotated[Path, Option("--output", "-o", metavar="SPEEDS.csv", help="For `build --typical-speeds`.")],
    profile: ProfileName = None,
    accuracy_m: Accuracy = None,
    max_gap_s: MaxGap = None,
    id_column: TraceColumn = None,
    lon_column: ColumnName = None,
    lat_column: ColumnName = None,
    time_column: ColumnName = None,
    date_column: ColumnName = None,
    accuracy_column: ColumnName = None,
    time_format: TimeFormat = None,
    scheduler: Scheduler = None,
) -> None:
    """Learn typical speeds from GPS traces. A time without an offset is local."""
    from roadstar_cli.batch.learning.command import LearnJob
    from roadstar_cli.batch.processes import collect_rarely
    from roadstar_cli.batch.readers.columns import TraceColumns
    from roadstar_cli.batch.traces.feeding import TraceFiles
    from roadstar_cli.batch.workers import Workers

    collect_rarely()
    _clean_up_when_stopped()
    columns = TraceColumns(id_column, lon_column, lat_column, time_column, date_column, accuracy_column)
    options = given({"profile": profile, "accuracy_m": accuracy_m, "max_gap_s": max_gap_s})
    LearnJob(Workers(directory, scheduler), TraceFiles(traces, columns, time_format), output, options).run()


@app.command()
def info(directory: GraphDirectory, as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False) -> None:
    """Describe a graph."""
    from roadstar.storage.reading import open_graph
    from roadstar_cli.description import describe
    from roadstar_service.native.documents import info_document

    manifest = open_graph(directory).manifest
    print(orjson.dumps(info_document(manifest), option=orjson.OPT_INDENT_2).decode() if as_json else describe(manifest))


@app.command()
def verify(directory: GraphDirectory) -> None:
    """Check a graph's checksums, its structure, and that its heuristics are consistent."""
    from roadstar.verification import checks

    for passed in checks.verify(directory):
        print(f"ok  {passed}", flush=True)


def _clean_up_when_stopped() -> None:
    """Stop as on Ctrl-C, which clears away drafts. Under `nohup`, a closed terminal is still ignored."""
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
