"""Roundabouts. Each is one manoeuvre, from its entry to its exit."""

from roadstar.core.arrays import Record
from roadstar.core.compiling.decorators import inline, subroutine
from roadstar.core.sphere import turn_angle
from roadstar.graph.signs import MINI_ROUNDABOUT, Signs
from roadstar.guidance.analysis import (
    CYCLING,
    ENTER_ROUNDABOUT,
    EXIT_ROUNDABOUT,
    NO_SIDE,
    PASS,
    U_TURN,
    WALKING,
    Analysis,
    is_side_road,
    road_count,
    road_in,
    road_out,
    roads_at,
)
from roadstar.guidance.headings import heading_from, heading_to
from roadstar.guidance.roads import CYCLEWAY, changes_mode, is_on_roundabout, is_path, kerb_side

_APPROACH_CM = 3000  # Entries and exits flare, so their last metres say little about where the roads head.
_MAX_KERBSIDE_ANGLE = 150  # One cannot leave further to the kerb than this, so it is the far side of a full circle.


@subroutine
def mark_roundabouts(leg: Analysis, signs: Signs) -> None:
    last = len(leg.intersections) - 1
    number = 0
    while number < last:
        if is_on_roundabout(road_out(leg, number)):
            number = _go_round(leg, number)
        elif number and leg.traveller.mode != WALKING and _is_passed_at_one_node(leg, signs, number):
            outwards = kerb_side(leg.traveller, road_in(leg, number))
            _enter(leg, number, number, 1 + _exits_before(leg, number, outwards))
        number += 1


@inline
def _go_round(leg: Analysis, entry: int) -> int:
    """Gives the intersection at which the path leaves, or ends."""
    roundabout, last = road_out(leg, entry), len(leg.intersections) - 1
    # Walkers may go against the traffic, and then have the exits on their other hand.
    goes_against = roundabout.is_backward and not roundabout.is_one_way
    outwards = kerb_side(leg.traveller, roundabout) * (-1 if goes_against else 1)
    passed = _exits_before(leg, entry, outwards)
    number = entry + 1
    while number < last and is_on_roundabout(road_out(leg, number)):
        leg.manoeuvres[number].kind = PASS
        for other in roads_at(leg, number):
            passed += is_side_road(leg, number, other) and _is_exit(leg, leg.roads[other])
        number += 1
    passed += _exits_before(leg, number, outwards)

    if entry:
        _enter(leg, entry, number, passed + 1)
        leg.manoeuvres[entry].side = outwards if leg.traveller.mode == WALKING else NO_SIDE
    if number < last:
        is_needed = not entry or changes_mode(road_in(leg, number), road_out(leg, number))
        leaving = leg.manoeuvres[number]
        leaving.kind = EXIT_ROUNDABOUT if is_needed or leg.traveller.hears_roundabout_exits else PASS
        leaving.side = NO_SIDE
        leaving.exit = passed + 1
    return number


@inline
def _enter(leg: Analysis, entry: int, end: int, exit_number: int) -> None:
    manoeuvre = leg.manoeuvres[entry]
    manoeuvre.kind = ENTER_ROUNDABOUT
    manoeuvre.side = NO_SIDE
    manoeuvre.end = end
    manoeuvre.exit = exit_number
    manoeuvre.angle = _angle_across(leg, entry, end) if end + 1 < len(leg.intersections) else 0


@inline
def _angle_across(leg: Analysis, entry: int, end: int) -> int:
    before = heading_to(leg.shape, leg.intersections[entry].row, _APPROACH_CM)
    angle = int(turn_angle(before, heading_from(leg.shape, leg.intersections[end].row, _APPROACH_CM)))
    return U_TURN if abs(angle) > _MAX_KERBSIDE_ANGLE else angle


@inline
def _is_passed_at_one_node(leg: Analysis, signs: Signs, number: int) -> bool:
    """A mini-roundabout, or one whose entry shares a node with its first exit."""
    if signs.signs[leg.intersections[number].right_sign].feature == MINI_ROUNDABOUT:
        return road_count(leg, number) > 2
    turns_to_the_kerb = road_out(leg, number).angle * kerb_side(leg.traveller, road_in(leg, number)) > 0
    for other in roads_at(leg, number):
        if is_on_roundabout(leg.roads[other]):
            return bool(turns_to_the_kerb and not is_path(road_out(leg, number)))
    return False


@inline
def _exits_before(leg: Analysis, number: int, outwards: int) -> int:
    """Those of one intersection that lie further outwards than the road taken, and so are passed first."""
    intersection = leg.intersections[number]
    is_u_turn = intersection.road_in == intersection.road_out
    count = 0
    for other in roads_at(leg, number):
        road = leg.roads[other]
        comes_first = is_u_turn or (road.angle - road_out(leg, number).angle) * outwards > 0
        count += comes_first and is_side_road(leg, number, other) and _is_exit(leg, road)
    return count


@inline
def _is_exit(leg: Analysis, road: Record) -> bool:
    """One counts what one sees, and cannot see that a road is private, or leads only to a yard."""
    is_counted = not is_path(road) or (road.road_class == CYCLEWAY and leg.traveller.mode == CYCLING)
    return bool(is_counted and road.may_enter and not is_on_roundabout(road))
