"""The whole build, stage by stage: map, roads, a network and its indexes for each profile, manifest."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from roadstar.core.errors import GraphError, InvalidRequestError, MapError, quoted
from roadstar.core.heap import trim_heap
from roadstar.graph.metric import METRIC_NAMES
from roadstar.storage.comparison import losses
from roadstar.storage.manifest import Manifest, read_manifest
from roadstar.storage.schema import SCHEMA
from roadstar.storage.writing import GraphWriter, writing_graph
from roadstar_preprocessing.countries.default_access import default_access_keys, with_default_access
from roadstar_preprocessing.countries.driving_side import DRIVING_SIDE_KEY, DrivingSides, driving_sides
from roadstar_preprocessing.countries.locales import zones_of
from roadstar_preprocessing.countries.lookup import countries_at
from roadstar_preprocessing.countries.time_zones import way_locations
from roadstar_preprocessing.elevation.files import Paths, find_rasters
from roadstar_preprocessing.elevation.heights import Heights, find_heights
from roadstar_preprocessing.elevation.raster import RasterFile
from roadstar_preprocessing.network.layout import Layout, lay_out_roads
from roadstar_preprocessing.network.rules import Rules, apply_profile
from roadstar_preprocessing.profiles.keys import keys_read_by
from roadstar_preprocessing.profiles.kinds import is_on_ground
from roadstar_preprocessing.profiles.loading import load_profiles
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.progress import Progress
from roadstar_preprocessing.readers.extract import NOT_IN_DEGREES, SQUARE_KEYS, Extract, Tags
from roadstar_preprocessing.readers.selection import Clip, Selection
from roadstar_preprocessing.readers.sources import Source, read_source, source_name
from roadstar_preprocessing.speeds.table import read_speed_table
from roadstar_preprocessing.stages import Indexes, ProfileStages

if TYPE_CHECKING:
    from roadstar_preprocessing.readers.region import Region

log = logging.getLogger("roadstar")
ATTRIBUTION = "Map data © OpenStreetMap contributors, under the Open Database Licence"
_MAX_LANDMARKS = 64


def build(
    source: Source,
    directory: str | PathLike[str],
    *,
    profile: str | PathLike[str] | Iterable[str | PathLike[str]] = "car",
    clip: "Clip | None" = None,
    metrics: str | Iterable[str] = METRIC_NAMES,
    landmarks: int = 16,
    left_hand_traffic: bool | None = None,
    speeds_from: str | None = None,
    typical_speeds: str | PathLike[str] | None = None,
    elevation: Paths = (),
    attribution: str = ATTRIBUTION,
    progress: Progress | None = None,
) -> Path:
    """Turn a map into a graph directory, and give its path. `Router.open` and `roadstar serve` read it.

    `source` is a file, an http(s) address, a `Place` or an OSMnx graph. `profile` names one or more
    built-in profiles or TOML files. An earlier graph in `directory` stays until the new one is whole.
    `metrics="time"` leaves out the distance metric, which is nearly a third of a graph.
    `clip` keeps only the roads of a region: (west, south, east, north), polygons in any CRS, or a GIS file of them.

    The side that traffic keeps is found from where each road lies, unless `left_hand_traffic` sets it for all.
    `speeds_from` is "travel_time" or "speed_kph": the first profile then takes its speeds from an OSMnx graph's edges.
    `typical_speeds` is a CSV of speeds by hour of the week, for requests that give a time.
    `elevation` names SRTM tiles, GeoTIFFs or folders of them. Walkers and cyclists then feel the hills.
    """
    indexes = _chosen_indexes(metrics, landmarks)
    profiles = load_profiles(profile)
    progress = progress or Progress()
    selection = Selection(_tag_keys(profiles), speeds_from, None if clip is None else _region(clip))
    rasters, speeds = find_rasters(elevation), None
    if typical_speeds is not None:
        progress.stage("Reading typical speeds")
        speeds = read_speed_table(Path(typical_speeds))
    with writing_graph(Path(directory)) as writer:
        extract = read_source(source, selection, progress)
        trim_heap()
        progress.stage("Laying out roads")
        if selection.keys >= SQUARE_KEYS:
            extract = _with_squares_crossed(extract)
        countries = countries_at(way_locations(extract))
        sides = driving_sides(extract, countries, left_hand_traffic)
        extract.notes.extend(sides.notes)
        extract = with_default_access(extract, countries, _modes(profiles))
        all_rules = [apply_profile(each, extract, takes_own_speeds=each is profiles[0]) for each in profiles]
        if speeds_from:
            extract.notes.append(f"The graph's own {speeds_from} holds for {profiles[0].name} alone; turns add to it.")
        layout = _lay_out(source_name(source), extract, all_rules, sides)
        restrictions, dropped, notes = extract.restrictions, extract.dropped, extract.notes
        tag_sets = extract.tag_sets
        del extract  # It is as large as the roads.
        layout = _on_disk(layout, writer)
        if rasters:
            progress.stage("Finding heights")
            heights = _heights(rasters, layout, tag_sets)
            layout = layout._replace(elevation=writer.write_and_map(SCHEMA.elevation, heights.elevation))
            notes.append(heights.note)
        zones = writer.write_and_map(SCHEMA.time_zones, zones_of(layout.roads))
        keeps_left = sides.main_side == "left"
        stages = ProfileStages(layout, restrictions, keeps_left, zones, speeds, indexes, writer, progress)
        metadata = {rules.profile.name: stages.run(rules) for rules in all_rules}

        progress.stage("Saving")
        manifest = Manifest(
            folder=writer.root.name,
            built_at=datetime.now(UTC).isoformat(timespec="seconds"),
            built_with=f"roadstar {version('roadstar')}",
            source=source_name(source),
            attribution=attribution,
            bounds=layout.roads.points.bounds(),
            driving_side=sides.main_side,
            ways=len(layout.way_tags),
            dropped=+dropped,
            notes=notes,
            profiles=metadata,
            layers=sorted(writer.layers),
            files=writer.files,
        )
        _warn_of_losses(writer.directory, manifest)
        writer.commit(manifest)
    return Path(directory)


def _chosen_indexes(metrics: str | Iterable[str], landmarks: int) -> Indexes:
    if not 0 <= landmarks <= _MAX_LANDMARKS:
        raise InvalidRequestError(f"landmarks: choose from 0 to {_MAX_LANDMARKS}, not {landmarks}")
    names = (metrics if isinstance(metrics, str) else ",".join(metrics)).replace(",", " ").split()
    for name in names:
        if name not in METRIC_NAMES:
            raise InvalidRequestError(f"metrics: choose from {' and '.join(METRIC_NAMES)}, not {quoted(name)}")
    if "time" not in names:
        raise InvalidRequestError("metrics: time must be one of them. It is the default, and traffic builds on it.")
    return Indexes([name for name in METRIC_NAMES if name in names], landmarks)


def _region(clip: Clip) -> "Region":
    from roadstar_preprocessing.readers.region import Region  # Other builds need not wait for Shapely and PROJ.

    return Region(clip)


def _with_squares_crossed(extract: Extract) -> Extract:
    from roadstar_preprocessing.squares.crossing import with_squares_crossed  # It needs Shapely too.

    return with_squares_crossed(extract)


def _heights(rasters: list[RasterFile], layout: Layout, tag_sets: list[Tags]) -> Heights:
    way_is_on_ground = np.array(list(map(is_on_ground, tag_sets)))[layout.way_tags]
    heights = find_heights(rasters, layout.roads, layout.point_node, way_is_on_ground)
    if heights.elevation is None:
        box = ", ".join(f"{degrees:.2f}" for degrees in layout.roads.points.bounds())
        log.warning("Warning: the elevation files cover none of the roads, which lie within %s (W, S, E, N).", box)
    return heights


def _on_disk(layout: Layout, writer: GraphWriter) -> Layout:
    return layout._replace(
        roads=writer.write_and_map(SCHEMA.roads, layout.roads),
        signs=writer.write_and_map(SCHEMA.signs, layout.signs),
        point_node=writer.on_scratch_disk(layout.point_node),
        point_tags=writer.on_scratch_disk(layout.point_tags),
    )


def _tag_keys(profiles: Sequence[Profile]) -> frozenset[str]:
    return keys_read_by(profiles) | default_access_keys(_modes(profiles)) | {DRIVING_SIDE_KEY}


def _modes(profiles: Sequence[Profile]) -> set[str]:
    return {mode for profile in profiles for mode in profile.modes}


def _warn_of_losses(directory: Path, manifest: Manifest) -> None:
    """A server that follows the directory will take the new graph as it is."""
    with suppress(GraphError):  # There may be no earlier graph, or a damaged one.
        for loss in losses(read_manifest(directory), manifest):
            log.warning("Warning: unlike the graph that it replaces in %s, %s.", directory, loss)


def _lay_out(name: str, extract: Extract, all_rules: list[Rules], sides: DrivingSides) -> Layout:
    if not len(extract.way_id):
        hints = "".join(f" It has {count:,} {reason}." for reason, count in (+extract.dropped).items())
        raise MapError(f"{name} has no roads: no way in it has both a `highway` tag and nodes.{hints}")
    usable = [rules.is_usable for rules in all_rules]
    layout = lay_out_roads(extract, np.any(usable, axis=0), sides.way_keeps_other_side)
    if layout is None and extract.dropped[NOT_IN_DEGREES]:
        raise MapError(f"{name} has no roads, as it has {NOT_IN_DEGREES}. Save it in degrees of WGS 84.")
    if layout is None and np.any(usable):
        raise MapError(f"{name} has no roads, as its ways lack their nodes. Overpass needs `(._;>;);` or `out geom`.")
    for rules, tag_set_is_usable in zip(all_rules, usable, strict=True):
        if layout is None or not tag_set_is_usable[layout.way_tags].any():
            raise MapError(f"{name} has no roads that the {rules.profile.name} profile may use.")
    assert layout
    return layout
