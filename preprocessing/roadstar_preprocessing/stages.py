"""The stages that each profile goes through: its network, and then its indexes."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from roadstar.cch.contraction import ChordalGraph, contract
from roadstar.cch.customisation import customise
from roadstar.cch.measures import with_measures
from roadstar.cch.structure import Hierarchy, Topology
from roadstar.cch.weights import ContractedNetwork
from roadstar.core.heap import trim_heap
from roadstar.graph.metric import Costs, Metric, MetricName, WeightedGraph
from roadstar.graph.network import Network
from roadstar.graph.vehicles import least_metric, obstacles_to, vehicle_metric
from roadstar.search.great_circle import least_cost_per_metre
from roadstar.search.landmarks import Landmarks
from roadstar.storage.manifest import HeuristicScales, ProfileMetadata, landmarks_for
from roadstar.storage.schema import SCHEMA
from roadstar.storage.writing import GraphWriter
from roadstar.timing.zones import TimeZones
from roadstar_preprocessing.countries.locales import locales_of
from roadstar_preprocessing.indexes.dissection import Ranking, rank_darts
from roadstar_preprocessing.indexes.elimination_tree import find_topology
from roadstar_preprocessing.indexes.landmark_selection import Candidates, find_candidates, select_landmarks
from roadstar_preprocessing.indexes.landmarks import landmark_table
from roadstar_preprocessing.indexes.partition import single_cell
from roadstar_preprocessing.indexes.rtree import pack_rtree
from roadstar_preprocessing.network.assembly import assemble_network
from roadstar_preprocessing.network.clock_rules import find_clock_rules
from roadstar_preprocessing.network.junctions import JunctionGraph, build_junction_graph
from roadstar_preprocessing.network.layout import Layout
from roadstar_preprocessing.network.restrictions import find_bans
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.progress import Progress
from roadstar_preprocessing.readers.extract import Relation
from roadstar_preprocessing.speeds.patterns import ProfileRoads, typical_speeds
from roadstar_preprocessing.speeds.table import SpeedTable


class Indexes(NamedTuple):
    """Which of them to build."""

    metrics: list[MetricName]  # time first
    landmarks: int


class _Customised(NamedTuple):
    name: MetricName
    metric: Metric
    hierarchy: Hierarchy


@dataclass
class ProfileStages:
    """Each stage stores what it makes, and later ones read that from disk. So memory holds one stage's work."""

    layout: Layout
    restrictions: list[Relation]
    left_hand_traffic: bool
    zones: TimeZones
    speeds: SpeedTable | None
    indexes: Indexes
    writer: GraphWriter
    progress: Progress

    def run(self, rules: Rules) -> ProfileMetadata:
        profile = rules.profile
        vehicle = profile.vehicle.model_dump(exclude_none=True)
        # Finding turns keeps one core busy. The order needs none of them, and so goes on beside that.
        with ThreadPoolExecutor(1) as background:
            self._begin(f"{profile.name}: junctions and turns")
            graph = build_junction_graph(self.layout, rules)
            ranking = background.submit(rank_darts, single_cell(self.layout.roads.points, graph))
            network, restriction_count = self._network(graph, rules)
            del graph
            self._rtree(profile.name, network)
            candidates = find_candidates(network) if self.indexes.landmarks else None
            topology = self._topology(profile.name, network, ranking)
        customised = self._shortcuts(profile.name, network, topology, vehicle)

        self._begin(f"{profile.name}: landmarks")
        scales = {each.name: self._heuristics(profile.name, network, candidates, each) for each in customised}
        return ProfileMetadata(
            travel_mode=profile.travel_mode,
            junctions=len(network.edges.junction_first_dart) - 1,
            edges=len(network.edges.way),
            vertices=len(network.vertices.dart),
            arcs=len(network.turns.head),
            components=int(network.edges.component.max()) + 1,
            restrictions=restriction_count,
            landmarks=self.indexes.landmarks,
            max_ends=network.edges.max_vertices_at_a_junction(),
            vehicle=vehicle,
            heuristic_scales=scales,
            dropped=dict(sorted(rules.dropped.items())),
            definition=profile.model_dump(exclude_unset=True),
        )

    def _begin(self, stage: str) -> None:
        trim_heap()
        self.progress.stage(stage)

    def _network(self, graph: JunctionGraph, rules: Rules) -> tuple[Network, int]:
        """The network, and how many restrictions it obeys. What changes with the clock is stored beside it."""
        roads, name = self.layout.roads, rules.profile.name
        bans = find_bans(self.restrictions, roads, graph, rules.dropped)
        assembly = assemble_network(graph, rules, bans, self.left_hand_traffic)
        clock_rules = find_clock_rules(assembly, rules, partial(locales_of, self.zones, roads.points))
        self.writer.write(SCHEMA.clock_rules.of(profile=name), clock_rules)
        network = self.writer.write_and_map(SCHEMA.network.of(profile=name), assembly.network)
        del assembly
        if self.speeds:
            self._begin(f"{name}: typical speeds")
            target = ProfileRoads(roads, self.zones, network, rules.profile, graph.dart_kmh)
            speeds = typical_speeds(self.speeds, target, rules.dropped)
            self.writer.write(SCHEMA.typical_speeds.of(profile=name), speeds)
        return network, bans.relations

    def _rtree(self, name: str, network: Network) -> None:
        self._begin(f"{name}: spatial index")
        self.writer.write(SCHEMA.rtree.of(profile=name), pack_rtree(self.layout.roads.points, network.edges))

    def _topology(self, name: str, network: Network, ranking: Future[Ranking]) -> Topology:
        self._begin(f"{name}: hierarchy order")
        topology = find_topology(network, ranking.result())
        return self.writer.write_and_map(SCHEMA.topology.of(profile=name), topology)

    def _shortcuts(
        self, name: str, network: Network, topology: Topology, vehicle: dict[str, float]
    ) -> list[_Customised]:
        self._begin(f"{name}: shortcuts")
        chordal = ChordalGraph._make(map(self.writer.on_scratch_disk, contract(topology, network.turns)))
        contracted = ContractedNetwork(topology, network.turns, chordal)
        durations, obstacles = network.vertices.duration, obstacles_to(network, vehicle)

        def prepare(metric_name: MetricName) -> _Customised:
            place = {"profile": name, "metric": metric_name}
            costs = Costs.of(vehicle_metric(network, metric_name, durations, obstacles))
            costs = self.writer.write_and_map(SCHEMA.costs.of(**place), costs)
            trim_heap()
            shortcuts = self.writer.write_and_map(SCHEMA.shortcuts.of(**place), customise(contracted, costs.arc_cost))
            return _Customised(metric_name, Metric(*costs, durations), Hierarchy(topology.tree, shortcuts))

        return list(map(prepare, self.indexes.metrics))

    def _heuristics(
        self, name: str, network: Network, candidates: Candidates | None, customised: _Customised
    ) -> HeuristicScales:
        points, vertices = self.layout.roads.points, network.vertices
        least = least_metric(network, customised.name, vertices.duration)
        cost_per_metre = least_cost_per_metre(points, network.edges, vertices.dart, least.vertex_cost)
        landmarks = Landmarks(np.empty((len(vertices.dart), 0), np.uint16), unit=1)
        if candidates:
            weighted = WeightedGraph(network.turns, vertices, customised.metric)
            count = landmarks_for(customised.name, self.indexes.landmarks)
            selection = select_landmarks(with_measures(customised.hierarchy, weighted), candidates, count)
            landmarks = landmark_table(network, least.arc_cost, selection)
        self.writer.write(SCHEMA.landmarks.of(profile=name, metric=customised.name), landmarks.table)
        return HeuristicScales(
            cost_per_metre=cost_per_metre if cost_per_metre < np.inf else 0, landmark_unit=int(landmarks.unit)
        )
