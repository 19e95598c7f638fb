"""A whole graph, as it is opened from a directory."""

from typing import NamedTuple

from roadstar.cch.customisation import Customiser
from roadstar.cch.structure import Shortcuts, Topology
from roadstar.core.arrays import Array
from roadstar.graph.heights import Elevation
from roadstar.graph.metric import Metric, MetricName
from roadstar.graph.network import Network
from roadstar.graph.roads import Roads
from roadstar.graph.signs import Signs
from roadstar.spatial.rtree import RTree
from roadstar.storage.manifest import Manifest, ProfileMetadata
from roadstar.storage.mapped import MappedFiles
from roadstar.timing.rules import ClockRules
from roadstar.timing.typical import TypicalSpeeds
from roadstar.timing.zones import TimeZones


class MetricIndexes(NamedTuple):
    """What is derived from a network for one metric."""

    metric: Metric  # for the profile's own vehicle
    shortcuts: Shortcuts  # likewise
    landmarks: Array  # for a vehicle of no size, so that they bound every request


class ProfileGraph(NamedTuple):
    name: str
    metadata: ProfileMetadata
    network: Network
    rtree: RTree
    topology: Topology
    metrics: dict[MetricName, MetricIndexes]  # those that were built, of which time is always one
    customiser: Customiser
    clock_rules: ClockRules
    typical_speeds: TypicalSpeeds

    @property
    def vehicle(self) -> dict[str, float]:
        return self.metadata.vehicle

    @property
    def time_metric(self) -> Metric:
        return self.metrics["time"].metric


class Graph(NamedTuple):
    manifest: Manifest
    roads: Roads
    signs: Signs
    profiles: dict[str, ProfileGraph]
    files: MappedFiles
    time_zones: TimeZones | None
    elevation: Elevation | None
