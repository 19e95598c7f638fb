"""The directions of a route, leg by leg: its steps, what joins them at the stops, and their words."""

from operator import attrgetter
from typing import Literal

from roadstar.api.queries import PathQuery
from roadstar.api.results import Leg, Step
from roadstar.core.arrays import Array, Record
from roadstar.core.sphere import bearing_and_metres, turn_angle
from roadstar.core.units import DEGREE
from roadstar.guidance.analysis import CONTINUE, TRAVEL_MODES, U_TURN, GuidedTraveller
from roadstar.guidance.cues import MODIFIERS, read_cues
from roadstar.guidance.distances import usual_units
from roadstar.guidance.intersections import Streets
from roadstar.guidance.navigation import Told, add_announcements, add_banners
from roadstar.guidance.stages import NamedRun, guide
from roadstar.guidance.step_table import StepTable, tabled
from roadstar.guidance.steps import steps_of
from roadstar.guidance.wording import Wording
from roadstar.languages.catalogue import catalogue_for
from roadstar.query.graph import QueryGraph

_TURNING_ROUND = MODIFIERS.index("uturn")
_TURNING_ROUND_ANGLE = 160
_ON_THE_ROAD_M = 3  # A point that is nearer has no side.
_MIN_SIDE_ANGLE, _MAX_SIDE_ANGLE = 30, 150  # Any other lies ahead or behind.


class Directions:
    """It is given each path of a leg, and then finishes that leg."""

    def __init__(self, graph: QueryGraph, query: PathQuery, leg_count: int) -> None:
        self._graph = graph
        self._query = query
        self._leg_count = leg_count
        self._stop_points = query.stop_points
        self._wording = Wording(graph, catalogue_for(query.language)) if query.language else None
        network, roads = graph.network, graph.roads
        self._streets = Streets(
            roads.ways,
            roads.texts,
            graph.signs,
            network.edges,
            network.turns,
            network.vertices.dart,
            network.size_limits,
        )
        mode = TRAVEL_MODES.index(graph.profile.metadata.travel_mode)
        self._traveller = GuidedTraveller(mode, graph.left_hand_traffic, query.roundabout_exits)
        self._stop = 0
        self._heading: int | None = None  # on reaching that stop
        self._tables: list[StepTable] = []
        self._runs: list[NamedRun] = []

    def add_path(self, vertices: Array, shape: Array) -> None:
        """Any but the first of a leg starts with a U-turn in mid-street."""
        max_roads = self._graph.profile.metadata.max_ends  # Every road has at least one vertex.
        table, longest_runs = guide(self._streets, self._traveller, vertices, shape, max_roads)
        if self._tables:
            before = self._tables[-1]
            _turn_round(before.cues[-1], table.cues[0])
            self._tables[-1] = before._replace(cues=before.cues[:-1])
        self._tables.append(table)
        self._runs += sorted(longest_runs)

    def finished(self, leg: Leg) -> Leg:
        tables, runs = self._tables, self._runs
        self._tables, self._runs = [], []
        self._stop += 1
        if leg.distance_m:
            self._join_to_stops(tables[0].cues[0], tables[-1].cues[-1])
        leg.summary = self._summary(runs)
        if self._wording:
            leg.steps = self._worded_steps(self._wording, tables)
        return tabled(leg, tables) if self._query.needs_step_tables else leg

    def _join_to_stops(self, departure: Record, arrival: Record) -> None:
        heading, self._heading = self._heading, int(arrival["bearing_before"])
        if heading is not None and abs(turn_angle(heading, int(departure["bearing_after"]))) >= _TURNING_ROUND_ANGLE:
            departure["modifier"] = _TURNING_ROUND
        if self._stop_points:
            arrival["modifier"] = MODIFIERS.index(_side_of_road(arrival, self._stop_points[self._stop]))

    def _summary(self, runs: list[NamedRun]) -> str:
        """The two roads that a leg follows furthest, in the order travelled."""
        roads = {self._graph.read_text(run.name or run.ref): run for run in runs if run.length}
        longest = sorted(roads.values(), key=attrgetter("length"))[-2:]
        return ", ".join(road for road, run in roads.items() if run in longest)

    def _worded_steps(self, wording: Wording, tables: list[StepTable]) -> list[Step]:
        query, catalogue = self._query, wording.catalogue
        steps, cues = [], []
        for table in tables:
            own_cues = read_cues(table.cues)
            steps += steps_of(table, own_cues, self._graph.read_text, query.geometry)
            cues += own_cues
        *manoeuvres, arrival = steps
        for step, cue in zip(manoeuvres, cues, strict=False):
            step.instruction = wording.instruction(step, cue)
        last_words = wording.of_arrival(arrival, self._stop if self._stop < self._leg_count else None)
        arrival.instruction = catalogue.sentence(last_words.clause)
        if len(steps) == 2 and not steps[0].distance_m:  # There is nowhere to head.
            steps[0].instruction = arrival.instruction
        if query.banner_instructions or query.voice_instructions:
            words = [*map(wording.of_manoeuvre, manoeuvres, cues), last_words]
            told = list(map(Told, steps, cues, words))
            if query.banner_instructions:
                add_banners(told, catalogue)
            if query.voice_instructions:
                add_announcements(told, catalogue, query.voice_units or usual_units(query.language))
        return steps


def _turn_round(arrival: Record, departure: Record) -> None:
    """Make a departure stand for the arrival before it too."""
    departure["kind"] = CONTINUE
    departure["modifier"] = _TURNING_ROUND
    departure["angle"] = U_TURN
    departure["stays"] = True
    for approach in ("bearing_before", "approach_speed", "mode_before"):
        departure[approach] = arrival[approach]


def _side_of_road(arrival: Record, point: tuple[float, float]) -> Literal["left", "right"] | None:
    bearing, metres = bearing_and_metres((int(arrival["lon"]) / DEGREE, int(arrival["lat"]) / DEGREE), point)
    angle = turn_angle(int(arrival["bearing_before"]), bearing)
    if metres < _ON_THE_ROAD_M or not _MIN_SIDE_ANGLE <= abs(angle) <= _MAX_SIDE_ANGLE:
        return None
    return "right" if angle > 0 else "left"
