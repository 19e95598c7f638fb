"""Which road each step is named after, and the few changes of name that are worth a step of their own."""

from roadstar.core.arrays import Record
from roadstar.core.compiling.decorators import inline, subroutine
from roadstar.guidance.analysis import (
    CONTINUE,
    DEPART,
    DRIVING,
    END_OF_ROAD,
    ENTER_ROUNDABOUT,
    NEW_NAME,
    NO_ROAD,
    PASS,
    SLIGHT_ANGLE,
    TURN,
    U_TURN,
    Analysis,
    distance_between,
    road_count,
    road_in,
    road_out,
)
from roadstar.guidance.roads import has_same_label, is_fast, is_link, is_named, is_on_roundabout, spoken_label

_MOUTH_CM = 2000  # The first metres of a road often belong to another on the map.
_UNNAMED_CM, _LINK_CM = 5000, 15_000
_WORTH_A_NAME_CM = (150_000, 100_000, 50_000)  # for each of TRAVEL_MODES
_IN_DOUBT_CM = 15_000


@subroutine
def name_manoeuvres(leg: Analysis) -> None:
    last = len(leg.intersections) - 1
    latest = 0  # the latest manoeuvre
    for number in range(last):
        manoeuvre = leg.manoeuvres[number]
        if manoeuvre.kind == PASS and number > leg.manoeuvres[latest].end and _is_new_name(leg, latest, number):
            manoeuvre.kind = NEW_NAME
        if manoeuvre.kind == PASS:
            continue
        if manoeuvre.named == NO_ROAD:
            manoeuvre.named = leg.intersections[_first_proper_road(leg, number)].road_out
        is_turn = manoeuvre.kind in (TURN, END_OF_ROAD)
        if is_turn and (manoeuvre.angle == U_TURN or stays_on_its_road(leg, latest, number)):
            manoeuvre.kind = CONTINUE
        latest = number
    leg.manoeuvres[last].named = leg.intersections[last].road_in


@inline
def stays_on_its_road(leg: Analysis, latest: int, number: int) -> bool:
    """One can stay only on a road that one is on, and has been told of."""
    road = leg.roads[leg.manoeuvres[number].named]
    return has_same_label(road_in(leg, number), road) and spoken_label(_named_road(leg, latest)) == spoken_label(road)


@inline
def _named_road(leg: Analysis, number: int) -> Record:
    return leg.roads[leg.manoeuvres[number].named]


@inline
def _first_proper_road(leg: Analysis, number: int) -> int:
    """The intersection where it starts. Links and scraps are passed over, as long as no decision comes between."""
    manoeuvre = leg.manoeuvres[number]
    start = proper = int(manoeuvre.end)
    if manoeuvre.kind == DEPART or manoeuvre.feature:
        return start
    following = start + 1
    if manoeuvre.kind == ENTER_ROUNDABOUT and following == len(leg.intersections):  # The leg ends on it.
        return start
    while leg.manoeuvres[following].kind == PASS:
        if distance_between(leg, start, following) > _reach_beyond(road_out(leg, proper)):
            break
        if is_named(road_out(leg, following)):
            proper = following
        following += 1
    return proper


@inline
def _reach_beyond(road: Record) -> int:
    if is_named(road):
        return _MOUTH_CM
    return _LINK_CM if is_link(road) else _UNNAMED_CM


@inline
def _is_new_name(leg: Analysis, latest: int, number: int) -> bool:
    """Only a long stretch is worth it. On a motorway, the signs at the next fork are all that matters."""
    before, after, told = road_in(leg, number), road_out(leg, number), _named_road(leg, latest)
    if not is_named(after) or has_same_label(before, after) or is_on_roundabout(after):
        return False
    is_at_a_bend = _bends_at_a_junction(leg, number) and is_named(before)
    is_known = (told.name and told.name == after.name) or (told.ref and told.ref == after.ref and not is_at_a_bend)
    if is_known or (is_fast(after) and is_fast(told) and is_named(told)):
        return False
    end = number + 1
    while leg.manoeuvres[end].kind == PASS and has_same_label(after, road_out(leg, end)):
        end += 1
    may_doubt = is_at_a_bend or leg.manoeuvres[latest].feature  # The step of a feature named no road to follow.
    return distance_between(leg, number, end) >= (_IN_DOUBT_CM if may_doubt else _WORTH_A_NAME_CM[leg.traveller.mode])


@inline
def _bends_at_a_junction(leg: Analysis, number: int) -> bool:
    """A driver has no time to look for the names."""
    bends = abs(leg.manoeuvres[number].angle) > SLIGHT_ANGLE
    return bool(bends and road_count(leg, number) > 2 and leg.traveller.mode == DRIVING)
