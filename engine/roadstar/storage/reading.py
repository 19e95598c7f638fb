"""Opening a graph directory, by the schema of its own version."""

from pathlib import Path

from roadstar.cch.customisation import Customiser
from roadstar.core.errors import GraphError
from roadstar.graph.metric import Metric, MetricName
from roadstar.graph.network import Network
from roadstar.storage.files import damaged
from roadstar.storage.graph import Graph, MetricIndexes, ProfileGraph
from roadstar.storage.manifest import MANIFEST_NAME, Manifest, read_manifest
from roadstar.storage.mapped import MappedFiles
from roadstar.storage.parts import PartReader
from roadstar.storage.schema import GRAPH_SCHEMAS
from roadstar.storage.verified import verify_files
from roadstar.storage.version_1 import with_narrow_halves, with_steps_flagged
from roadstar.timing.rules import NO_CLOCK_RULES
from roadstar.timing.typical import NO_TYPICAL_SPEEDS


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

    def map_metric(network: Network, profile: str, metric: MetricName) -> MetricIndexes:
        vertex_cost, arc_cost = read(schema.costs.of(profile=profile, metric=metric))
        shortcuts = read(schema.shortcuts.of(profile=profile, metric=metric))
        return MetricIndexes(
            metric=Metric(vertex_cost, arc_cost, network.vertices.duration),
            shortcuts=with_narrow_halves(shortcuts, network.turns) if manifest.format_version == 1 else shortcuts,
            landmarks=read(schema.landmarks.of(profile=profile, metric=metric)),
        )

    def map_profile(profile: str) -> ProfileGraph:
        metadata = manifest.profiles[profile]
        network, topology = read(schema.network.of(profile=profile)), read(schema.topology.of(profile=profile))
        if manifest.format_version == 1:
            network = with_steps_flagged(network, roads.ways)
        return ProfileGraph(
            name=profile,
            metadata=metadata,
            network=network,
            rtree=read(schema.rtree.of(profile=profile)),
            topology=topology,
            metrics={metric: map_metric(network, profile, metric) for metric in metadata.metrics},
            customiser=Customiser(topology, network.turns),
            clock_rules=read(schema.clock_rules.of(profile=profile)) or NO_CLOCK_RULES,
            typical_speeds=read(schema.typical_speeds.of(profile=profile)) or NO_TYPICAL_SPEEDS,
        )

    try:
        roads = read(schema.roads)
        profiles = {profile: map_profile(profile) for profile in manifest.profiles}
        zones, elevation = read(schema.time_zones), read(schema.elevation)
        return Graph(manifest, roads, read(schema.signs), profiles, files, zones, elevation)
    except (OSError, EOFError, ValueError) as error:
        raise damaged(folder.parent, f"an array cannot be mapped ({error})") from error
