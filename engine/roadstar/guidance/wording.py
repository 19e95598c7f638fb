"""What to say at each step. The catalogue of a language says how."""

from typing import NamedTuple

from roadstar.api.results import Step
from roadstar.graph import signs
from roadstar.graph.network import FERRY, PUSHED
from roadstar.guidance import analysis
from roadstar.guidance.cues import MODIFIERS, Cue
from roadstar.guidance.roads import CYCLEWAY, FOOTWAY, MOTORWAY_CLASS, PATH, STEPS, TRUNK
from roadstar.languages.catalogue import Catalogue, Names, Phrase
from roadstar.query.graph import QueryGraph

_COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_DIRECTIONS = [(modifier or "straight").replace(" ", "-") for modifier in MODIFIERS]
_SIDES = [direction.rpartition("-")[2].replace("uturn", "straight") for direction in _DIRECTIONS]
_WALKERS_SIDES = {analysis.LEFT_SIDE: "left", analysis.RIGHT_SIDE: "right"}
_UNNAMED_WAYS = {CYCLEWAY: "cycleway", FOOTWAY: "path", PATH: "path", STEPS: "stairs"}
_FEATURES = {
    signs.STAIRS: Phrase("stairs"),
    signs.STAIRS_UP: Phrase("stairs", way="up"),
    signs.STAIRS_DOWN: Phrase("stairs", way="down"),
    signs.ESCALATOR: Phrase("escalator"),
    signs.LIFT: Phrase("lift"),
    signs.CROSSING: Phrase("crossing"),
}
_MAX_REFS, _MAX_DESTINATIONS = 2, 3


class Words(NamedTuple):
    """Of one step."""

    clause: str
    way: str
    names: Names


class Wording:
    def __init__(self, graph: QueryGraph, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._read_text = graph.read_text

    def of_manoeuvre(self, step: Step, cue: Cue) -> Words:
        names = self._names(step, cue)
        way = "named" if names.road else _unnamed_way(cue)
        phrase = _phrase(step, cue, way, names)
        if cue.feature == signs.LIFT and phrase.direction != "straight" and not cue.length:
            clause = self._turn_after_lift(phrase.direction)
        else:
            clause = self.catalogue.say(phrase, names)
        if change := _change_of_pushing(cue, phrase):
            clause = self.catalogue.say(Phrase(change), Names(clause=clause))
        return Words(clause, way, names)

    def of_arrival(self, step: Step, stop: int | None) -> Words:
        """`stop` counts from 1. The end of a route has no number."""
        names = Names(stop=str(stop or ""))
        return Words(self.catalogue.say(arrival_phrase("arrive", step), names), "none", names)

    def _turn_after_lift(self, direction: str) -> str:
        lift, turn = (self.catalogue.say(phrase, Names()) for phrase in (Phrase("lift"), Phrase("turn", direction)))
        return self.catalogue.say(Phrase("then"), Names(clause=lift, next=turn))

    def _names(self, step: Step, cue: Cue) -> Names:
        if cue.feature:
            return Names(self._landmark(cue))
        road = self._label(step.name, step.ref, prefers_ref=cue.road_class == MOTORWAY_CLASS)
        if not (cue.is_signed or cue.landmark_name or cue.landmark_ref):
            return Names(road)

        destination = self.catalogue.listed(self._read_text(cue.destination), _MAX_DESTINATIONS)
        signed_road = self._label("", step.destination_ref)
        if cue.landmark_name or cue.landmark_ref or not road:  # It is a ramp, and only the sign can be seen.
            road = signed_road
        elif not destination and signed_road != road and step.destination_ref != step.ref:
            destination = signed_road
        if not (road or destination):
            destination = self._landmark(cue)
        is_news = any(place.strip() not in destination for place in step.exit_name.split("/"))
        junction = step.roundabout_name or (step.exit_name if is_news else "")
        return Names(road, destination, self.catalogue.listed(step.exit_number, _MAX_REFS), junction)

    def _landmark(self, cue: Cue) -> str:
        name, ref = self._read_text(cue.landmark_name), self._read_text(cue.landmark_ref)
        return self._label(name, ref, prefers_ref=not cue.feature and cue.road_class <= TRUNK)

    def _label(self, name: str, ref: str, *, prefers_ref: bool = False) -> str:
        """A motorway is signed by its number, and a street by its name."""
        if not ref or (name and not (prefers_ref and ref[0].isalpha())):
            return self.catalogue.listed(name, 1) if ";" in name else name
        refs = self.catalogue.listed(ref, _MAX_REFS)
        return self.catalogue.say(Phrase("numbered-road"), Names(refs)) if refs.isdecimal() else refs


def arrival_phrase(message: str, arrival: Step) -> Phrase:
    return Phrase(message, arrival.maneuver.modifier or "straight")


def _unnamed_way(cue: Cue) -> str:
    """Its kind tells it from others only if one is not on such a way already."""
    way = _UNNAMED_WAYS.get(cue.road_class, "none")
    return way if cue.kind == analysis.DEPART or way != _UNNAMED_WAYS.get(cue.class_before) else "none"


def _phrase(step: Step, cue: Cue, way: str, names: Names) -> Phrase:
    if cue.flags & FERRY:
        return Phrase("ferry")
    if cue.feature:
        is_turn = cue.kind != analysis.NOTIFICATION
        return _FEATURES[cue.feature]._replace(direction=_DIRECTIONS[cue.modifier] if is_turn else "straight")
    stays = cue.stays and names.road
    match cue.kind:
        case analysis.TURN | analysis.CONTINUE:
            return Phrase("turn-to-stay" if stays else "turn", _DIRECTIONS[cue.modifier], way)
        case analysis.END_OF_ROAD:
            return Phrase("end-of-road", _DIRECTIONS[cue.modifier], way)
        case analysis.ENTER_ROUNDABOUT | analysis.EXIT_ROUNDABOUT:
            return _roundabout_phrase(cue, way)
        case analysis.FORK if not (names.exit_number or names.junction):
            return Phrase("fork-to-stay" if stays else "fork", _SIDES[cue.modifier], way)
        case analysis.FORK | analysis.OFF_RAMP:
            return Phrase("off-ramp", _SIDES[cue.modifier], way)
        case analysis.ON_RAMP:
            return Phrase("on-ramp", _SIDES[cue.modifier], way)
        case analysis.MERGE:
            return Phrase("merge", way=way)
        case analysis.DEPART:
            compass = _COMPASS[round(cue.bearing_after / 45) % len(_COMPASS)]
            return Phrase("depart-turning-round" if step.maneuver.modifier else "depart", compass, way)
        case analysis.NOTIFICATION if cue.flags_before & FERRY:
            return Phrase("leave-ferry", way=way)
        case analysis.NOTIFICATION:
            return Phrase("push" if cue.flags & PUSHED else "ride", way=way)
    return Phrase("continue", way=way)


def _roundabout_phrase(cue: Cue, way: str) -> Phrase:
    if cue.kind == analysis.EXIT_ROUNDABOUT:
        return Phrase("leave-roundabout", way=way)
    if cue.ends_on_roundabout:
        return Phrase("enter-roundabout")
    if cue.side:
        return Phrase("roundabout-on-foot", _WALKERS_SIDES[cue.side], way, cue.exit)
    return Phrase("roundabout", way=way, number=cue.exit)


def _change_of_pushing(cue: Cue, phrase: Phrase) -> str | None:
    """The message that adds it to a manoeuvre, unless that says so itself."""
    was_pushed = cue.kind != analysis.DEPART and bool(cue.flags_before & PUSHED)
    if was_pushed == bool(cue.flags & PUSHED) or phrase.message in ("push", "ride", "ferry"):
        return None
    return "and-ride" if was_pushed else "and-push"
