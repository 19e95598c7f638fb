"""The scale of the great-circle heuristic."""

from roadstar.core.sphere import metres_between
from roadstar.graph.metric import Metric
from roadstar.graph.network import Network
from roadstar.graph.roads import Points

_MARGIN = 1 - 1e-6  # It absorbs rounding in the trigonometry.


def least_cost_per_metre(points: Points, network: Network, metric: Metric) -> float:
    """Measured on every edge. An assumed top speed would not survive one fast ferry."""
    ends = points.location[network.edges.dart_point]
    metres = metres_between(*ends[::2].T, *ends[1::2].T)[network.vertices.dart // 2]
    if not metres.any():
        return 0.0
    return float((metric.vertex_cost[metres > 0] / metres[metres > 0]).min()) * _MARGIN
