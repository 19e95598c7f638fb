"""Random maps whose rules and speeds change at about eight o'clock, and a time-dependent Dijkstra for them.

It reads the tags, the table of speeds and the reports itself. Of the graph it takes only the turns and the built times.
"""

import heapq
import math
from datetime import datetime, timedelta
from itertools import chain, pairwise
from typing import NamedTuple

from roadstar.graph.network import CLOSED
from tests.support.oracle import factors_along, line_of
from tests.support.random_map import RandomMap

EIGHT = datetime(2027, 3, 1, 8)  # A Monday. Times below are seconds from then.
PRESENT_S = -25 * 60  # So live speeds have all of the weight until eight, and three quarters after.
_SPANS = {"07:58-08:01": (-120, 60), "08:00-08:02": (0, 120), "08:01-09:00": (60, 3600), "07:00-07:59": (-3600, -60)}
_CHANGES = sorted({bound for span in _SPANS.values() for bound in span} | set(range(-7200, 7201, 900)))
_LIMITED = {"highway": "primary", "maxspeed": "50"}
_GATE = {"barrier": "gate", "access": "yes"}


def _tags_for(hours):
    street, when = {"highway": "residential"}, f"@ (Mo-Fr {hours})"
    return [
        street | {"access:conditional": f"no {when}"},
        street | {"motor_vehicle": "no", "motor_vehicle:conditional": f"yes {when}"},
        street | {"oneway:conditional": f"yes {when}"},
        street | {"maxheight:conditional": f"2.5 {when}"},
        _LIMITED | {"maxspeed:conditional": f"10 {when}"},
    ]


def _holds(tags, key, seconds):
    return key in tags and any(
        hours in tags[key] and start <= seconds < stop for hours, (start, stop) in _SPANS.items()
    )


class TimedMap(RandomMap):
    road_tags = (*[{"highway": "residential"}] * 20, *[_LIMITED] * 10, *chain(*map(_tags_for, _SPANS)))
    junction_tags = (*[{}] * 40, *(_GATE | {"access:conditional": f"no @ {hours}"} for hours in _SPANS))

    def finish(self, folder):
        chance, self.timed_bans, self.typical_kmh = self.random, {}, {}
        for first, via in chance.sample(sorted(self.open_steps), len(self.open_steps) // 5):
            if onward := [node for node in self.next_nodes(via) if node != first]:
                turn = self.ways[frozenset((first, via))], self.ways[frozenset((via, chance.choice(onward)))]
                tags = {"restriction:conditional": f"no_left_turn @ ({chance.choice(list(_SPANS))})"}
                members = [("way", turn[0], "from"), ("node", via, "via"), ("way", turn[1], "to")]
                self.sketch.relation(members, {"type": "restriction"} | tags)
                self.timed_bans[turn] = tags
        if self.seed % 3 == 0:
            return {}

        lines = ["way,from_node,to_node,day,hour,kmh"]
        for way, nodes in self.way_nodes.items():
            for hour in (7, 8):
                if "maxspeed:conditional" in self.way_tags[way] or chance.random() < 0.3:
                    continue
                pair, kmh, pair_kmh = chance.choice(list(pairwise(nodes))), *chance.choices([5, 15, 40, 90], k=2)
                lines += [f"{way},,,Mo,{hour},{kmh}", f",{pair[0]},{pair[1]},Mo,{hour},{pair_kmh}"]
                self.typical_kmh |= {(way, hour): kmh, (pair, hour): pair_kmh}
        (folder / "speeds.csv").write_text("\n".join(lines))
        return {"typical_speeds": folder / "speeds.csv"}

    def time(self, seconds):
        return EIGHT + timedelta(seconds=seconds)


class Live(NamedTuple):
    kmh: dict  # by way
    closed_until: dict  # likewise


class TimedOracle:
    def __init__(self, world, live, *, by_time=True, height_m=1.7, discourage=None, top_speed_kmh=None):
        self._world, self._live, self._by_time, self._height_m = world, live, by_time, height_m
        network = world.engine.profile(None).network
        self._vertices, turns = network.vertices, network.turns
        darts = network.vertices.dart.tolist()
        self._lines = [line_of(world, dart)[:2] for dart in darts]
        self._factors = [factors_along(world, dart, discourage or {}) for dart in darts]
        self._top_kmh = top_speed_kmh or math.inf
        self._ways = world.engine.graph.roads.ways.id[network.edges.way[network.vertices.dart // 2]].tolist()
        self._has_history = [network.edges.dart_first_vertex[dart] != vertex for vertex, dart in enumerate(darts)]
        self._turns = {1: [[] for _ in darts], -1: [[] for _ in darts]}
        limits = network.size_limits
        usually_closed = set(limits.arc[(limits.arc_limit == CLOSED).all(axis=1)].tolist())
        self._spare_u_turns = set()
        penalties = dict(zip(network.penalties.arc.tolist(), network.penalties.time.tolist(), strict=True))
        for tail in range(len(darts)):
            for arc in range(turns.first_out[tail], turns.first_out[tail + 1]):
                head, seconds = turns.head.item(arc), turns.duration.item(arc) / 100
                cost = (seconds + penalties.get(arc, 0) / 100) * by_time
                if arc in usually_closed and darts[head] == darts[tail] ^ 1:
                    self._spare_u_turns.add((tail, head))
                self._turns[1][tail].append((head, seconds, cost))
                self._turns[-1][head].append((tail, seconds, cost))

    def best(self, origin, destination, seconds, direction):
        """The cost and the duration between two nodes, from a departure (1) or an arrival (-1). Or None."""
        departures, arrivals = self._places(origin, leaving=True), self._places(destination, leaving=False)
        starts, finishes = (departures, arrivals)[::direction]
        found, settled, queue = [], set(), []

        def cross(label, vertex, *ends):
            """The label on the other side of a stretch, or None if that is closed."""
            passage = self._cross(vertex, *ends, seconds + direction * label[1], direction)
            return passage and (label[0] + passage[0], label[1] + passage[1])

        def turns_from(label, vertex):
            for other, turning, cost in self._turns[direction][vertex] if label else ():
                at_junction = seconds + label[1] if direction == 1 else seconds - label[1] - turning
                if self._may_turn(*(vertex, other)[::direction], at_junction):
                    yield (label[0] + cost, label[1] + turning), other

        def go_on(label, vertex):
            for turned, other in turns_from(label, vertex):
                length = self._lines[other][1][-1]
                if other in finishes:
                    found.append(
                        cross(turned, other, *((0, finishes[other]) if direction == 1 else (finishes[other], length)))
                    )
                if beyond := cross(turned, other, 0, length):
                    # Vertices are settled by the label at their entrance.
                    heapq.heappush(queue, (turned if direction == 1 else beyond, other, beyond))

        for vertex, along in starts.items():
            if vertex in finishes and (finishes[vertex] - along) * direction >= 0:
                found.append(cross((0, 0), vertex, *sorted((along, finishes[vertex]))))
            if direction == 1:
                go_on(cross((0, 0), vertex, along, self._lines[vertex][1][-1]), vertex)
            elif entered := cross((0, 0), vertex, 0, along):
                heapq.heappush(queue, (entered, vertex, entered))
        while queue:
            _, vertex, beyond = heapq.heappop(queue)
            if vertex not in settled:
                settled.add(vertex)
                go_on(beyond, vertex)
        return min(filter(None, found), default=None)

    def _places(self, node, *, leaving):
        return {
            vertex: distances[nodes.index(node)]
            for vertex, (nodes, distances) in enumerate(self._lines)
            if node in (nodes[:-1] if leaving else nodes[1:]) and not (leaving and self._has_history[vertex])
        }

    def _has_way_on(self, tail, back, seconds):
        return any(
            self._may_turn(tail, head, seconds) and not self._is_barred(head, seconds)
            for head, *_ in self._turns[1][tail]
            if head != back and "motor_vehicle" not in self._world.way_tags[self._ways[head]]
        )

    def _may_turn(self, tail, head, seconds):
        is_only_turn = len(self._turns[1][tail]) == 1  # A ban via ways took the rest, so the clock has no say.
        if (tail, head) in self._spare_u_turns and (is_only_turn or self._has_way_on(tail, head, seconds)):
            return False
        ways, gate = (self._ways[tail], self._ways[head]), self._world.node_tags[self._lines[head][0][0]]
        is_banned = _holds(self._world.timed_bans.get(ways, {}), "restriction:conditional", seconds)
        return not is_banned and (ways[0] == ways[1] or not _holds(gate, "access:conditional", seconds))

    def _is_open(self, vertex, seconds):
        way = self._ways[vertex]
        return not (
            seconds < self._live.closed_until.get(way, -math.inf)
            or self._is_barred(vertex, seconds)
            or (self._height_m > 2.5 and _holds(self._world.way_tags[way], "maxheight:conditional", seconds))
        )

    def _is_barred(self, vertex, seconds):
        tags, is_against = self._world.way_tags[self._ways[vertex]], self._vertices.dart[vertex] % 2
        return (
            _holds(tags, "access:conditional", seconds)
            or ("motor_vehicle" in tags and not _holds(tags, "motor_vehicle:conditional", seconds))
            or (is_against and _holds(tags, "oneway:conditional", seconds))
        )

    def _cross(self, vertex, start, stop, seconds, direction):
        """A traveller gets through a share of the stretch in each time between two changes."""
        moment, share_left = seconds, 1
        for change in [each for each in _CHANGES[::direction] if (each - seconds) * direction > 0]:
            whole = self._seconds_for(vertex, start, stop, (moment + change) / 2)
            if whole * share_left <= abs(change - moment):
                break
            moment, share_left = change, share_left - abs(change - moment) / whole
        duration = abs(moment - seconds) + whole * share_left
        if not self._is_open(vertex, seconds if direction == 1 else seconds - duration):
            return None
        cost = duration * self._vertices.preference.item(vertex) if self._by_time else (stop - start) / 100
        parts = self._factors[vertex]
        weighted = sum(factor * max(0, min(high, stop) - max(low, start)) for low, high, factor in parts)
        return cost * weighted / max(stop - start, 1), duration

    def _seconds_for(self, vertex, start, stop, seconds):
        (nodes, distances), way, typical = self._lines[vertex], self._ways[vertex], self._world.typical_kmh
        built_kmh = 3.6 * distances[-1] / self._vertices.duration.item(vertex)
        if _holds(self._world.way_tags[way], "maxspeed:conditional", seconds):
            built_kmh *= 10 / 50
        hour, total = 8 + seconds // 3600, 0
        for pair, (low, high) in zip(pairwise(nodes), pairwise(distances), strict=True):
            kmh = min(typical.get((pair, hour), typical.get((way, hour), built_kmh)), self._top_kmh)
            total += max(0, min(high, stop) - max(low, start)) * 0.036 / kmh
        if way in self._live.kmh:
            weight = min(max(5 - abs(seconds // 900 - PRESENT_S // 900), 0), 4) / 4
            total += weight * ((stop - start) * 0.036 / min(self._live.kmh[way], self._top_kmh) - total)
        return total
