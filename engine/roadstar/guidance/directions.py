"""The directions of a route, leg by leg: its steps, what joins them at the stops, and their words."""

from operator import attrgetter
from typing import Literal

from roadstar.api.queries import PathQuery
from roadstar.api.results import Leg, Step
from roadstar.core.arrays import Array
from roadstar.core.sphere import bearing_and_metres, turn_angle
from roadstar.graph.paths import Path
from roadstar.guidance.analysis import CONTINUE, TRAVEL_MODES, U_TURN, Traveller
from roadstar.guidance.cues import MODIFIERS, Cue
from roadstar.guidance.distances import usual_units
from roadstar.guidance.intersections import Streets
from roadstar.guidance.navigation import Told, add_announcements, add_banners
from roadstar.guidance.stages import Run, guide
from roadstar.guidance.steps import steps_of
from roadstar.guidance.wording import Wording
from roadstar.languages.catalogue import catalogue_for
from roadstar.query.graph import QueryGraph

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
        self._traveller = Traveller(mode, graph.left_hand_traffic, query.roundabout_exits)
        self._stop = 0
        self._heading: int | None = None  # on reaching that stop
        self._steps: list[Step] = []
        self._cues: list[Cue] = []
        self._runs: list[Run] = []

    def add_path(self, path: Path, shape: Array) -> None:
        """Any but the first of a leg starts with a U-turn in mid-street."""
        max_roads = self._graph.profile.metadata.max_ends  # Every road has at least one vertex.
        guidance = guide(self._streets, self._traveller, path.vertices, shape, max_roads)
        steps, cues = steps_of(self._graph, guidance, shape, self._query.geometry), guidance.cues
        if self._wording:
            for number, cue in enumerate(cues):
                if cue.has_lanes:
                    steps[number].lanes = guidance.table.lanes_before(number)
        if self._steps:
            self._steps.pop()
            cues[0] = _turn_round(steps[0], cues[0], self._cues.pop())
        self._steps += steps
        self._cues += cues
        self._runs += sorted(guidance.longest_runs)

    def finish(self, leg: Leg) -> None:
        steps, cues, runs = self._steps, self._cues, self._runs
        self._steps, self._cues, self._runs = [], [], []
        self._stop += 1
        if leg.distance_m:
            self._join_to_stops(steps[0], steps[-1])
        leg.steps = steps
        leg.summary = self._summary(runs)
        if self._wording:
            self._add_words(self._wording, steps, cues)

    def _join_to_stops(self, departure: Step, arrival: Step) -> None:
        heading, self._heading = self._heading, arrival.maneuver.bearing_before
        if heading is not None and abs(turn_angle(heading, departure.maneuver.bearing_after)) >= _TURNING_ROUND_ANGLE:
            departure.maneuver.modifier = "uturn"
        if self._stop_points:
            arrival.maneuver.modifier = _side_of_road(arrival, self._stop_points[self._stop])

    def _summary(self, runs: list[Run]) -> str:
        """The two roads that a leg follows furthest, in the order travelled."""
        roads = {self._graph.read_text(run.name or run.ref): run for run in runs if run.length}
        longest = sorted(roads.values(), key=attrgetter("length"))[-2:]
        return ", ".join(road for road, run in roads.items() if run in longest)

    def _add_words(self, wording: Wording, steps: list[Step], cues: list[Cue]) -> None:
        query, catalogue = self._query, wording.catalogue
        words = list(map(wording.of_manoeuvre, steps[:-1], cues))
        words.append(wording.of_arrival(steps[-1], self._stop if self._stop < self._leg_count else None))
        for step, (clause, _, _) in zip(steps, words, strict=True):
            step.instruction = catalogue.sentence(clause)
        if query.banner_instructions or query.voice_instructions:
            told = list(map(Told, steps, cues, words))
            if query.banner_instructions:
                add_banners(told, catalogue)
            if query.voice_instructions:
                add_announcements(told, catalogue, query.voice_units or usual_units(query.language))


def _turn_round(step: Step, departure: Cue, arrival: Cue) -> Cue:
    """Make one manoeuvre of an arrival and the departure after it."""
    step.maneuver.type, step.maneuver.modifier = "continue", "uturn"
    step.maneuver.bearing_before = arrival.bearing_before
    return departure._replace(
        kind=CONTINUE,
        modifier=MODIFIERS.index("uturn"),
        angle=U_TURN,
        stays=True,
        approach_speed=arrival.approach_speed,
    )


def _side_of_road(arrival: Step, point: tuple[float, float]) -> Literal["left", "right"] | None:
    bearing, metres = bearing_and_metres(arrival.maneuver.location, point)
    angle = turn_angle(arrival.maneuver.bearing_before, bearing)
    if metres < _ON_THE_ROAD_M or not _MIN_SIDE_ANGLE <= abs(angle) <= _MAX_SIDE_ANGLE:
        return None
    return "right" if angle > 0 else "left"
