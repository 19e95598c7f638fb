"""What kind of road a ROAD is, and whether two are the same."""

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, subroutine
from roadstar.graph.network import FERRY, LINK, OTHER_SIDE, PUSHED, RESTRICTED, ROUNDABOUT
from roadstar.graph.roads import ROAD_CLASSES, Texts
from roadstar.guidance.analysis import LEFT_SIDE, RIGHT_SIDE, GuidedTraveller

MOTORWAY_CLASS, TRUNK, TERTIARY, SERVICE, TRACK, CYCLEWAY, FOOTWAY, PATH, STEPS_CLASS = map(
    ROAD_CLASSES.index, ("motorway", "trunk", "tertiary", "service", "track", "cycleway", "footway", "path", "steps")
)
# For each of ROAD_CLASSES, with 0 the highest.
_RANKS = (0, 0, 1, 2, 3, 4, 4, 5, 6, 6, 5, 5, 6, 6, 7, 4, 5)
_SEPARATOR, _SPACE = b"; "


@inline
def rank(road: Record) -> int:
    return _RANKS[road.road_class]


@inline
def is_fast(road: Record) -> bool:
    return bool(road.road_class <= TRUNK)


@inline
def is_main_road(road: Record) -> bool:
    return bool(road.road_class <= TERTIARY)


@inline
def is_link(road: Record) -> bool:
    return bool(road.flags & LINK)


@inline
def is_street(road: Record) -> bool:
    return bool(road.road_class < SERVICE)


@inline
def is_path(road: Record) -> bool:
    return bool(CYCLEWAY <= road.road_class <= STEPS_CLASS)


@inline
def is_minor(road: Record) -> bool:
    """A drive, a track or a private road, which distracts nobody who is keeping to proper streets."""
    return bool(SERVICE <= road.road_class <= TRACK or road.flags & RESTRICTED)


@inline
def is_on_roundabout(road: Record) -> bool:
    return bool(road.flags & ROUNDABOUT)


@inline
def is_named(road: Record) -> bool:
    return bool(road.name or road.ref)


@inline
def changes_mode(before: Record, after: Record) -> bool:
    return bool((before.flags ^ after.flags) & (FERRY | PUSHED))


@inline
def kerb_side(traveller: GuidedTraveller, road: Record) -> int:
    return LEFT_SIDE if traveller.keeps_left != bool(road.flags & OTHER_SIDE) else RIGHT_SIDE


@inline
def spoken_label(road: Record) -> int:
    """The text by which an instruction knows it."""
    return int(road.ref if road.ref and (road.road_class == MOTORWAY_CLASS or not road.name) else road.name)


@inline
def has_same_label(first: Record, second: Record) -> bool:
    """Where one lacks a name, its number decides."""
    if first.name and second.name and not (is_fast(first) and is_fast(second) and first.ref and second.ref):
        return bool(first.name == second.name)
    return bool(first.ref and first.ref == second.ref)


@inline
def is_same_road(texts: Texts, first: Record, second: Record) -> bool:
    """A road may change its name and keep its number. Two with neither are the same if they look alike."""
    if first.way == second.way or (first.name and first.name == second.name):
        return True
    if first.ref and second.ref:
        return bool(first.ref == second.ref or share_an_item(texts, int64(first.ref), int64(second.ref)))
    are_alike = first.road_class == second.road_class and is_link(first) == is_link(second)
    return bool(are_alike and not is_named(first) and not is_named(second))


@subroutine
def share_an_item(texts: Texts, first: int, second: int) -> bool:
    """Such as "I 83;US 322" and "US 322"."""
    start, stop = int64(texts.first_byte[first]), int64(texts.first_byte[first + 1])
    while start < stop:
        other_start, other_stop = int64(texts.first_byte[second]), int64(texts.first_byte[second + 1])
        end = _end_of_item(texts.utf8, start, stop)
        while other_start < other_stop:
            other_end = _end_of_item(texts.utf8, other_start, other_stop)
            if _letters_of(texts.utf8[start:end]) == _letters_of(texts.utf8[other_start:other_end]):
                return True
            other_start = other_end + 1
        start = end + 1
    return False


@inline
def _end_of_item(utf8: Array, start: int, stop: int) -> int:
    while start < stop and utf8[start] != _SEPARATOR:
        start += 1
    return start


@inline
def _letters_of(item: Array) -> int:
    """Its last eight as one number, which tells road numbers apart. "A 1" and "A1" are alike."""
    letters = 0
    for letter in item:
        if letter != _SPACE:
            letters = letters << 8 | int64(letter)
    return letters
