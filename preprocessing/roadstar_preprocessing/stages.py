"""The stages that each profile goes through: its network, and then its indexes."""

from dataclasses import dataclass

from roadstar.cch.customisation import customise
from roadstar.core.threads import in_parallel
from roadstar.graph.metric import METRIC_NAMES, MetricName, build_metric
from roadstar.graph.network import Network
from roadstar.graph.vehicles import obstacles_to, vehicle_metric
from roadstar.storage.manifest import HeuristicScales, ProfileMetadata
from roadstar.storage.schema import SCHEMA
from roadstar.storage.writing import GraphWriter
from roadstar_preprocessing.indexes.contraction import contract
from roadstar_preprocessing.indexes.great_circle import least_cost_per_metre
from roadstar_preprocessing.indexes.landmarks import find_candidates, landmark_table
from roadstar_preprocessing.indexes.rtree import pack_rtree
from roadstar_preprocessing.network.assembly import assemble_network
from roadstar_preprocessing.network.junctions import build_junction_graph
from roadstar_preprocessing.network.layout import Layout
from roadstar_preprocessing.network.restrictions import find_bans
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.progress import Progress
from roadstar_preprocessing.readers.extract import Relation


@dataclass
class ProfileStages:
    """Each stage stores what it makes, and lets go of what no later one needs."""

    layout: Layout
    restrictions: list[Relation]
    left_hand_traffic: bool
    landmarks: int
    writer: GraphWriter
    progress: Progress

    def run(self, rules: Rules) -> ProfileMetadata:
        profile = rules.profile
        vehicle = profile.vehicle.model_dump(exclude_none=True)
        network, restriction_count = self._network(rules)
        self._rtree(profile.name, network)
        self._hierarchy(profile.name, network, vehicle)
        heuristic_scales = self._heuristics(profile.name, network)
        return ProfileMetadata(
            travel_mode=profile.travel_mode,
            junctions=len(network.edges.junction_first_dart) - 1,
            edges=len(network.edges.way),
            vertices=len(network.vertices.dart),
            arcs=len(network.turns.head),
            components=int(network.edges.component.max()) + 1,
            restrictions=restriction_count,
            landmarks=self.landmarks,
            max_ends=network.edges.max_vertices_at_a_junction(),
            vehicle=vehicle,
            heuristic_scales=heuristic_scales,
            dropped=dict(sorted(rules.dropped.items())),
            definition=profile.model_dump(exclude_unset=True),
        )

    def _network(self, rules: Rules) -> tuple[Network, int]:
        """The network, and how many restrictions it obeys."""
        name = rules.profile.name
        self.progress.stage(f"{name}: junctions and turns")
        graph = build_junction_graph(self.layout, rules)
        bans = find_bans(self.restrictions, self.layout.roads, graph, rules.dropped)
        network = assemble_network(graph, rules, bans, self.left_hand_traffic)
        self.writer.write(SCHEMA.network.of(profile=name), network)
        return network, bans.relations

    def _rtree(self, name: str, network: Network) -> None:
        self.progress.stage(f"{name}: spatial index")
        self.writer.write(SCHEMA.rtree.of(profile=name), pack_rtree(self.layout.roads.points, network.edges))

    def _hierarchy(self, name: str, network: Network, vehicle: dict[str, float]) -> None:
        self.progress.stage(f"{name}: hierarchy order")
        topology = contract(self.layout.roads.points, network)
        self.writer.write(SCHEMA.topology.of(profile=name), topology)

        self.progress.stage(f"{name}: shortcuts")
        obstacles = obstacles_to(network, vehicle)
        for metric_name in METRIC_NAMES:
            place = {"profile": name, "metric": metric_name}
            metric = vehicle_metric(network, metric_name, network.vertices.duration, obstacles)
            self.writer.write(SCHEMA.metric.of(**place), metric)
            self.writer.write(SCHEMA.shortcuts.of(**place), customise(topology, network, metric.arc_cost))

    def _heuristics(self, name: str, network: Network) -> dict[MetricName, HeuristicScales]:
        """With nothing closed, so that they bound the costs of any vehicle."""
        self.progress.stage(f"{name}: landmarks")
        candidates = find_candidates(network)

        def prepare(metric_name: MetricName) -> HeuristicScales:
            metric = build_metric(network, metric_name, network.vertices.duration)
            table, unit = landmark_table(network, metric, candidates, self.landmarks)
            self.writer.write(SCHEMA.landmarks.of(profile=name, metric=metric_name), table)
            cost_per_metre = least_cost_per_metre(self.layout.roads.points, network, metric)
            return HeuristicScales(cost_per_metre=cost_per_metre, landmark_unit=unit)

        return dict(zip(METRIC_NAMES, in_parallel(prepare, METRIC_NAMES), strict=True))
