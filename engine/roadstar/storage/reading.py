"""Opening a graph directory, by the schema of its own version."""

from pathlib import Path

from roadstar.core.errors import GraphError
from roadstar.graph.metric import METRIC_NAMES, MetricName
from roadstar.storage.files import check_files, damaged
from roadstar.storage.graph import Graph, MetricIndexes, ProfileGraph
from roadstar.storage.manifest import Manifest, read_manifest
from roadstar.storage.parts import PartReader
from roadstar.storage.schema import GRAPH_SCHEMAS

# Kernels trust their arrays, so damage is best found first. Past this size that would delay the start.
CHECKED_ON_OPEN_BYTES = 300_000_000


def open_graph(directory: Path, *, checksums: bool | None = None) -> Graph:
    """Map a graph into memory. By default, only a small graph has its checksums compared."""
    manifest = read_manifest(directory)
    folder = directory / manifest.folder
    is_small = manifest.bytes <= CHECKED_ON_OPEN_BYTES
    try:
        check_files(folder, manifest.files, checksums=is_small if checksums is None else checksums)
        return _map_graph(folder, manifest)
    except GraphError:
        if read_manifest(directory).folder == manifest.folder:
            raise
    return open_graph(directory, checksums=checksums)  # A build replaced the graph meanwhile.


def _map_graph(folder: Path, manifest: Manifest) -> Graph:
    schema = GRAPH_SCHEMAS[manifest.format_version]
    read = PartReader(folder, manifest.layers).read

    def map_metric(profile: str, metric: MetricName) -> MetricIndexes:
        return MetricIndexes(
            metric=read(schema.metric.of(profile=profile, metric=metric)),
            shortcuts=read(schema.shortcuts.of(profile=profile, metric=metric)),
            landmarks=read(schema.landmarks.of(profile=profile, metric=metric)),
        )

    def map_profile(profile: str) -> ProfileGraph:
        return ProfileGraph(
            name=profile,
            metadata=manifest.profiles[profile],
            network=read(schema.network.of(profile=profile)),
            rtree=read(schema.rtree.of(profile=profile)),
            topology=read(schema.topology.of(profile=profile)),
            metrics={metric: map_metric(profile, metric) for metric in METRIC_NAMES},
        )

    try:
        return Graph(manifest, read(schema.roads), {profile: map_profile(profile) for profile in manifest.profiles})
    except (OSError, EOFError, ValueError) as error:
        raise damaged(folder.parent, f"an array cannot be mapped ({error})") from error
