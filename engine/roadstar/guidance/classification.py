"""Whether a junction needs a word, and which."""

from roadstar.arrays import Record
from roadstar.compiling.decorators import inline
from roadstar.graph.network import (
    FERRY,
    LINK,
    MOTORWAY,
    PUSHED,
    RESTRICTED,
    Edges,
)
from roadstar.graph.roads import ROAD_CLASSES, Ways

# In OSRM's words. Passing a junction is none of these.
KINDS = (
    "",
    "turn",
    "continue",
    "new name",
    "end of road",
    "fork",
    "merge",
    "on ramp",
    "off ramp",
    "notification",
    "roundabout",
    "exit roundabout",
    "depart",
    "arrive",
)
PASS, TURN, CONTINUE, NEW_NAME, END_OF_ROAD, FORK, MERGE, ON_RAMP, OFF_RAMP, NOTIFICATION = range(10)
ENTER_RING, LEAVE_RING, DEPART, ARRIVE = range(10, len(KINDS))

_TRUNK, _SERVICE = ROAD_CLASSES.index("trunk"), ROAD_CLASSES.index("service")
# Roads of one standing compete for a traveller's attention, and one of a much lower standing does not.
_STANDING = (0, 0, 1, 2, 3, 4, 4, 5, 6, 6, 4, 5, 5, 5, 6, 4, 4)
NO_RIVAL = 999


@inline
def classify(
    ways: Ways, edges: Edges, passage: Record, before: int, after: int, rival: int, has_road_ahead: bool
) -> int:
    was, becomes = edges.flags[before // 2], edges.flags[after // 2]
    bend, rival_bend, road_count = abs(passage.angle), abs(passage.rival_angle), passage.stop_road - passage.first_road
    keeps_name, is_named = _is_same_road(ways, edges, before, after), _has_name(ways, edges, after)
    takes_link = road_count > 2 and becomes & LINK > was & LINK
    leaves_link = road_count > 2 and becomes & LINK < was & LINK
    if after == before ^ 1:
        return CONTINUE
    if (was ^ becomes) & FERRY:
        return NOTIFICATION
    if takes_link and _is_fast(ways, edges, before):
        return OFF_RAMP
    if leaves_link and _is_fast(ways, edges, after) and bend < 60 and rival < 0:
        return MERGE
    if takes_link and becomes & MOTORWAY:
        return ON_RAMP

    # The way on is obvious where no other road could be taken for it. Keeping a name counts for a lot.
    alone_keeps_name = keeps_name and is_named and not (rival >= 0 and _is_same_road(ways, edges, before, rival))
    standing = max(_standing(ways, edges, before), _standing(ways, edges, after))
    is_outranked = rival >= 0 and _standing(ways, edges, rival) > standing
    is_obvious = rival < 0 or rival_bend >= bend + (-30 if alone_keeps_name else 0 if is_outranked else 25)
    if road_count <= 2 or (is_obvious and (bend < 45 or (keeps_name and (rival < 0 or is_named)))):
        if (was ^ becomes) & PUSHED:
            return NOTIFICATION
        return NEW_NAME if is_named and not keeps_name else PASS
    if max(bend, rival_bend) < 45 and passage.angle != passage.rival_angle and not is_outranked:
        return FORK
    if keeps_name and is_named:
        return CONTINUE
    is_tee = road_count == 3 and not has_road_ahead and bend > 60 and not _is_fork_behind(passage)
    return END_OF_ROAD if is_tee else TURN


@inline
def _is_fork_behind(passage: Record) -> bool:
    return bool(passage.rival_angle != NO_RIVAL and passage.rival_angle * passage.angle > 0)


@inline
def _standing(ways: Ways, edges: Edges, dart: int) -> int:
    return int(_STANDING[ways.road_class[edges.way[dart // 2]]] + bool(edges.flags[dart // 2] & LINK))


@inline
def is_noticed(ways: Ways, edges: Edges, dart: int) -> bool:
    return bool(ways.road_class[edges.way[dart // 2]] != _SERVICE and not edges.flags[dart // 2] & RESTRICTED)


@inline
def competes(ways: Ways, edges: Edges, dart: int, before: int, after: int) -> bool:
    """A drive or a private road distracts nobody who is keeping to proper streets."""
    return is_noticed(ways, edges, dart) or not (is_noticed(ways, edges, before) and is_noticed(ways, edges, after))


@inline
def _is_fast(ways: Ways, edges: Edges, dart: int) -> bool:
    return bool(ways.road_class[edges.way[dart // 2]] <= _TRUNK)


@inline
def _has_name(ways: Ways, edges: Edges, dart: int) -> bool:
    return bool(ways.name[edges.way[dart // 2]] or ways.ref[edges.way[dart // 2]])


@inline
def _is_same_road(ways: Ways, edges: Edges, first: int, second: int) -> bool:
    a, b = edges.way[first // 2], edges.way[second // 2]
    if ways.name[a] and ways.name[b]:
        return bool(ways.name[a] == ways.name[b])
    return bool(ways.ref[a] == ways.ref[b] and (ways.ref[a] != 0 or ways.name[a] == ways.name[b]))
