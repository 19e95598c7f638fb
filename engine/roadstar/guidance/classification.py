"""Whether an intersection needs an instruction, and of which type."""

from typing import Any, NamedTuple, get_args

from roadstar.api.results import ManeuverType
from roadstar.core.arrays import Record
from roadstar.core.compiling.decorators import inline
from roadstar.graph.network import FERRY, LINK, MOTORWAY, PUSHED, RESTRICTED, Edges
from roadstar.graph.roads import ROAD_CLASSES, Ways

# In OSRM's words. Passing an intersection is none of these.
KINDS: tuple[Any, ...] = ("", *get_args(ManeuverType))
PASS, TURN, CONTINUE, NEW_NAME, END_OF_ROAD, FORK, MERGE, ON_RAMP, OFF_RAMP, NOTIFICATION = range(10)
ENTER_ROUNDABOUT, EXIT_ROUNDABOUT, DEPART, ARRIVE = range(10, len(KINDS))

NO_DART = -1
NO_COMPETITOR = 999  # in place of its angle

# Angles are in degrees from straight on.
AHEAD_ANGLE = 45
SIDE_ANGLE = 60
# The way on is obvious if the competing road turns by this much more. Keeping a name counts for a lot.
_USUAL_MARGIN, _MARGIN_OVER_LESSER_ROAD, _MARGIN_WITH_NAME = 25, 0, -30

_TRUNK, _SERVICE = ROAD_CLASSES.index("trunk"), ROAD_CLASSES.index("service")
# For each of ROAD_CLASSES, with 0 the highest. A road that ranks below both others draws less attention.
_ROAD_RANKS = (0, 0, 1, 2, 3, 4, 4, 5, 6, 6, 4, 5, 5, 5, 6, 4, 4)


class RoadTags(NamedTuple):
    """What is known of the road of each dart."""

    ways: Ways
    edges: Edges


class Choice(NamedTuple):
    """The darts that matter at an intersection."""

    before: int
    after: int
    competitor: int  # the straightest other road that one might take for the way on; or NO_DART
    has_road_ahead: bool


@inline
def classify(tags: RoadTags, intersection: Record, choice: Choice) -> int:
    before, after, competitor, has_road_ahead = choice
    was, becomes = tags.edges.flags[before // 2], tags.edges.flags[after // 2]
    bend = abs(intersection.angle)
    road_count = intersection.stop_road - intersection.first_road
    takes_link = road_count > 2 and becomes & LINK > was & LINK
    leaves_link = road_count > 2 and becomes & LINK < was & LINK
    if after == before ^ 1:
        return CONTINUE
    if (was ^ becomes) & FERRY:
        return NOTIFICATION
    if takes_link and _is_fast(tags, before):
        return OFF_RAMP
    if leaves_link and _is_fast(tags, after) and bend < SIDE_ANGLE and competitor == NO_DART:
        return MERGE
    if takes_link and becomes & MOTORWAY:
        return ON_RAMP

    has_competitor = competitor != NO_DART
    competitor_bend = abs(intersection.competitor_angle)
    keeps_name = _is_same_road(tags, before, after)
    is_named = _has_name(tags, after)
    alone_keeps_name = keeps_name and is_named and not (has_competitor and _is_same_road(tags, before, competitor))
    own_rank = max(_road_rank(tags, before), _road_rank(tags, after))
    is_lesser = has_competitor and _road_rank(tags, competitor) > own_rank
    margin = _MARGIN_WITH_NAME if alone_keeps_name else _MARGIN_OVER_LESSER_ROAD if is_lesser else _USUAL_MARGIN
    is_obvious = not has_competitor or competitor_bend >= bend + margin
    follows_road = bend < AHEAD_ANGLE or (keeps_name and (is_named or not has_competitor))

    if road_count <= 2 or (is_obvious and follows_road):
        if (was ^ becomes) & PUSHED:
            return NOTIFICATION
        return NEW_NAME if is_named and not keeps_name else PASS
    are_both_ahead = max(bend, competitor_bend) < AHEAD_ANGLE and intersection.angle != intersection.competitor_angle
    if are_both_ahead and not is_lesser:
        return FORK
    if keeps_name and is_named:
        return CONTINUE
    is_tee = road_count == 3 and not has_road_ahead and bend > SIDE_ANGLE and not _is_fork_behind(intersection)
    return END_OF_ROAD if is_tee else TURN


@inline
def is_noticed(tags: RoadTags, dart: int) -> bool:
    return bool(_road_class(tags, dart) != _SERVICE and not tags.edges.flags[dart // 2] & RESTRICTED)


@inline
def competes(tags: RoadTags, dart: int, before: int, after: int) -> bool:
    """A drive or a private road distracts nobody who is keeping to proper streets."""
    return is_noticed(tags, dart) or not (is_noticed(tags, before) and is_noticed(tags, after))


@inline
def _is_fork_behind(intersection: Record) -> bool:
    angle = intersection.competitor_angle
    return bool(angle != NO_COMPETITOR and angle * intersection.angle > 0)


@inline
def _road_class(tags: RoadTags, dart: int) -> int:
    return int(tags.ways.road_class[tags.edges.way[dart // 2]])


@inline
def _road_rank(tags: RoadTags, dart: int) -> int:
    return int(_ROAD_RANKS[_road_class(tags, dart)] + bool(tags.edges.flags[dart // 2] & LINK))


@inline
def _is_fast(tags: RoadTags, dart: int) -> bool:
    return _road_class(tags, dart) <= _TRUNK


@inline
def _has_name(tags: RoadTags, dart: int) -> bool:
    way = tags.edges.way[dart // 2]
    return bool(tags.ways.name[way] or tags.ways.ref[way])


@inline
def _is_same_road(tags: RoadTags, first: int, second: int) -> bool:
    name, ref = tags.ways.name, tags.ways.ref
    a, b = tags.edges.way[first // 2], tags.edges.way[second // 2]
    if name[a] and name[b]:
        return bool(name[a] == name[b])
    return bool(ref[a] == ref[b] and (ref[a] != 0 or name[a] == name[b]))
