"""Which message of a catalogue tells of a manoeuvre."""

from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from roadstar.graph import signs
from roadstar.guidance import analysis
from roadstar.guidance.cues import BY_FERRY, MODIFIERS, PUSHING, Cue
from roadstar.guidance.roads import CYCLEWAY, FOOTWAY, PATH, STEPS_CLASS
from roadstar.languages.catalogue import Catalogue, Names, Phrase

_REMEMBERED = 16_384
_COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_DIRECTIONS = [(modifier or "straight").replace(" ", "-") for modifier in MODIFIERS]
_SIDES = [direction.rpartition("-")[2].replace("uturn", "straight") for direction in _DIRECTIONS]
_WALKERS_SIDES = {analysis.LEFT_SIDE: "left", analysis.RIGHT_SIDE: "right"}
_UNNAMED_WAYS = {CYCLEWAY: "cycleway", FOOTWAY: "path", PATH: "path", STEPS_CLASS: "stairs"}
_FEATURES = {
    signs.STAIRS: Phrase("stairs"),
    signs.STAIRS_UP: Phrase("stairs", way="up"),
    signs.STAIRS_DOWN: Phrase("stairs", way="down"),
    signs.ESCALATOR: Phrase("escalator"),
    signs.LIFT: Phrase("lift"),
    signs.CROSSING: Phrase("crossing"),
}


class _Gist(NamedTuple):
    """The fields of a cue that choose its words. Many steps share them."""

    kind: int
    modifier: int
    side: int
    exit: int
    feature: int
    compass: int
    mode: int
    mode_before: int
    road_class: int
    class_before: int
    stays: int
    has_length: int
    ends_on_roundabout: int


gist_of = itemgetter(*map(Cue._fields.index, _Gist._fields))


@lru_cache(_REMEMBERED)
def sentence_with_blanks(catalogue: Catalogue, gist: tuple[int, ...], *are_given: bool) -> str:
    clause, _ = clause_with_blanks(catalogue, gist, *are_given)
    return catalogue.sentence(clause)


@lru_cache(_REMEMBERED)
def clause_with_blanks(catalogue: Catalogue, gist: tuple[int, ...], *are_given: bool) -> tuple[str, str]:
    """A format string with a position for each of the `Names` that are given, and the kind of way that follows."""
    cue, blanks = _Gist(*gist), Names(*(f"{{{place}}}" * is_given for place, is_given in enumerate(are_given)))
    way = "named" if blanks.road else _unnamed_way(cue)
    phrase = _phrase(cue, way, blanks)
    if cue.feature == signs.LIFT and phrase.direction != "straight" and not cue.has_length:
        clause = _turn_after_lift(catalogue, phrase.direction)
    else:
        clause = catalogue.say(phrase, blanks)
    if change := _change_of_pushing(cue, phrase):
        clause = catalogue.say(Phrase(change), Names(clause=clause))
    return clause, way


def _turn_after_lift(catalogue: Catalogue, direction: str) -> str:
    lift, turn = (catalogue.say(phrase, Names()) for phrase in (Phrase("lift"), Phrase("turn", direction)))
    return catalogue.say(Phrase("then"), Names(clause=lift, next=turn))


def _unnamed_way(cue: _Gist) -> str:
    """Its kind tells it from others only if one is not on such a way already."""
    way = _UNNAMED_WAYS.get(cue.road_class, "none")
    return way if cue.kind == analysis.DEPART or way != _UNNAMED_WAYS.get(cue.class_before) else "none"


def _phrase(cue: _Gist, way: str, names: Names) -> Phrase:
    if cue.mode == BY_FERRY:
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
            return Phrase("depart-turning-round" if MODIFIERS[cue.modifier] else "depart", _COMPASS[cue.compass], way)
        case analysis.NOTIFICATION if cue.mode_before == BY_FERRY:
            return Phrase("leave-ferry", _COMPASS[cue.compass], way)
        case analysis.NOTIFICATION:
            return Phrase("push" if cue.mode == PUSHING else "ride", way=way)
    return Phrase("continue", way=way)


def _roundabout_phrase(cue: _Gist, way: str) -> Phrase:
    if cue.kind == analysis.EXIT_ROUNDABOUT:
        return Phrase("leave-roundabout", way=way)
    if cue.ends_on_roundabout:
        return Phrase("enter-roundabout")
    if cue.side:
        return Phrase("roundabout-on-foot", _WALKERS_SIDES[cue.side], way, cue.exit)
    return Phrase("roundabout", way=way, number=cue.exit)


def _change_of_pushing(cue: _Gist, phrase: Phrase) -> str | None:
    """The message that adds it to a manoeuvre, unless that says so itself."""
    was_pushed = cue.kind != analysis.DEPART and cue.mode_before == PUSHING
    if was_pushed == (cue.mode == PUSHING) or phrase.message in ("push", "ride", "ferry"):
        return None
    return "and-ride" if was_pushed else "and-push"
