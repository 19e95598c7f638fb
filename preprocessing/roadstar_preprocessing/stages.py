"""The stages that each profile goes through: its network, and then its indexes."""

from dataclasses import dataclass

import numpy as np

from roadstar.graph.metric import METRIC_NAMES, MetricName, closure_for, price, with_closed
from roadstar.graph.network import Network
from roadstar.hierarchy.customisation import customise
from roadstar.storage.manifest import Bounds, ProfileFacts
from roadstar.storage.writing import GraphWriter
from roadstar.threads import in_parallel
from roadstar_preprocessing.indexes.contraction import contract
from roadstar_preprocessing.indexes.great_circle import least_cost_per_metre
from roadstar_preprocessing.indexes.landmarks import find_candidates, landmark_table
from roadstar_preprocessing.indexes.segments import index_segments
from roadstar_preprocessing.network.assembly import assemble_network
from roadstar_preprocessing.network.junctions import build_junction_graph
from roadstar_preprocessing.network.layout import Layout
from roadstar_preprocessing.network.restrictions import find_bans
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.progress import Progress
from roadstar_preprocessing.readers.extract import Relation


@dataclass
class ProfileStages:
    layout: Layout
    restrictions: list[Relation]
    left_hand_traffic: bool
    landmarks: int
    writer: GraphWriter
    progress: Progress

    def run(self, rules: Rules) -> ProfileFacts:
        name, points = rules.profile.name, self.layout.roads.points
        self.progress.stage(f"{name}: junctions and turns")
        network, restrictions = self._network(rules)
        self.writer.store(f"base/networks/{name}", network)
        self.progress.stage(f"{name}: spatial index")
        self.writer.store(f"indexes/{name}/segments", index_segments(points, network.edges))

        vehicle = rules.profile.vehicle.model_dump(exclude_none=True)
        closure = closure_for(network, vehicle)
        self.progress.stage(f"{name}: hierarchy order")
        topology = self.writer.store(f"indexes/{name}/topology", contract(points, network))
        metrics = {metric: price(network, metric, network.vertices.duration) for metric in METRIC_NAMES}
        self.progress.stage(f"{name}: shortcuts")
        for metric in METRIC_NAMES:
            costs = self.writer.store(f"indexes/{name}/{metric}/costs", with_closed(metrics[metric], closure))
            self.writer.store(f"indexes/{name}/{metric}/shortcuts", customise(topology, network, costs))
        del topology, costs

        def bound(metric: MetricName) -> Bounds:
            table, unit = landmark_table(network, metrics[metric], candidates, self.landmarks)
            self.writer.store(f"indexes/{name}/{metric}/landmarks", table)
            return Bounds(cost_per_metre=least_cost_per_metre(points, network, metrics[metric]), landmark_unit=unit)

        self.progress.stage(f"{name}: landmarks")
        candidates = find_candidates(network)
        bounds = dict(zip(METRIC_NAMES, in_parallel(bound, METRIC_NAMES), strict=True))

        dart_vertices = np.diff(network.edges.dart_first_vertex).reshape(-1, 2).sum(axis=1).repeat(2)
        return ProfileFacts(
            travel_mode=rules.profile.travel_mode,
            junctions=len(network.edges.junction_first_dart) - 1,
            edges=len(network.edges.way),
            vertices=len(network.vertices.dart),
            arcs=len(network.turns.head),
            components=int(network.edges.component.max()) + 1,
            restrictions=restrictions,
            landmarks=self.landmarks,
            most_ends=int(np.bincount(network.edges.dart_junction, dart_vertices).max()),
            vehicle=vehicle,
            bounds=bounds,
            dropped=dict(sorted(rules.dropped.items())),
        )

    def _network(self, rules: Rules) -> tuple[Network, int]:
        graph = build_junction_graph(self.layout, rules)
        modes = rules.profile.turns.restriction_modes
        bans = find_bans(self.restrictions, modes, self.layout.roads, graph, rules.dropped)
        return assemble_network(graph, rules, bans, self.left_hand_traffic), bans.relations
