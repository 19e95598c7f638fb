"""Opening a graph directory, by the schema of its own version."""

from pathlib import Path

from roadstar.core.errors import GraphError
from roadstar.graph.metric import METRIC_NAMES, MetricName
from roadstar.storage.files import damaged
from roadstar.storage.graph import Graph, MetricIndexes, ProfileGraph
from roadstar.storage.manifest import MANIFEST_NAME, Manifest, read_manifest
from roadstar.storage.mapped import MappedFiles
from roadstar.storage.parts import PartReader
from roadstar.storage.schema import GRAPH_SCHEMAS
from roadstar.storage.verified import verify_files


def open_graph(directory: Path, *, checksums: bool = False) -> Graph:
    """Map a graph into memory. Kernels trust their arrays, so every file is verified first.

    With `checksums`, so are those that were found sound before and have not changed.
    """
    manifest = read_manifest(directory)
    folder = directory / manifest.folder
    try:
        sound = verify_files(folder, manifest, trusts_records=not checksums)
        graph = _map_graph(folder, manifest, MappedFiles(folder, manifest.files, sound))
        if not _manifest_fits(graph):
            raise damaged(directory, f"the profiles in {MANIFEST_NAME} are not as they were built")
        return graph
    except GraphError:
        if read_manifest(directory).folder == manifest.folder:
            raise
    return open_graph(directory, checksums=checksums)  # A build replaced the graph meanwhile.


def _manifest_fits(graph: Graph) -> bool:
    if graph.manifest.crc32 is not None:
        return graph.manifest.crc32 == graph.manifest.checksum()
    return all(map(_counts_fit, graph.profiles.values()))


def _counts_fit(profile: ProfileGraph) -> bool:
    """They size the arrays that kernels write to."""
    metadata, network = profile.metadata, profile.network
    return (
        metadata.edges == len(network.edges.way)
        and metadata.vertices == len(network.vertices.dart)
        and metadata.arcs == len(network.turns.head)
        and metadata.max_ends == network.edges.max_vertices_at_a_junction()
    )


def _map_graph(folder: Path, manifest: Manifest, files: MappedFiles) -> Graph:
    schema = GRAPH_SCHEMAS[manifest.format_version]
    read = PartReader(folder, manifest.layers, {folder / name for name in manifest.files}).read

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
        profiles = {profile: map_profile(profile) for profile in manifest.profiles}
        return Graph(manifest, read(schema.roads), profiles, files)
    except (OSError, EOFError, ValueError) as error:
        raise damaged(folder.parent, f"an array cannot be mapped ({error})") from error
