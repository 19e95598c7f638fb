"""What a node's tags mean for one profile: barriers, signals and size limits."""

from typing import NamedTuple

from roadstar_preprocessing.profiles.access import NO_LIMITS, SIDES, Permission, permission, size_limits
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.readers.extract import Tags

_LOW_KERBS = ("lowered", "flush", "rolled", "no")


class NodeRule(NamedTuple):
    permission: Permission = Permission.ALLOWED
    wait_s: tuple[float, ...] = (0, 0)  # arriving along the way, and against it
    limits: tuple[float, ...] = NO_LIMITS


def node_rule(profile: Profile, tags: Tags, warnings: set[str]) -> NodeRule:
    wait_s = profile.turns.signal_s * (tags.get("highway") == "traffic_signals")
    faces = tags.get("traffic_signals:direction") or tags.get("direction")
    waits = wait_s * (faces != "backward"), wait_s * (faces != "forward")
    return NodeRule(_barrier_permission(profile, tags, warnings), waits, size_limits(profile, tags, SIDES, warnings))


def _barrier_permission(profile: Profile, tags: Tags, warnings: set[str]) -> Permission:
    # On other nodes, such as crossings, access tags speak of those who cross the road.
    barrier = tags.get("barrier", "no")
    if barrier == "no":
        return Permission.ALLOWED
    if (given := permission(profile, tags, profile.access.keys, "", warnings)) is not None:
        return given
    if barrier == "kerb" and (tags.get("kerb") in _LOW_KERBS or tags.get("highway") == "crossing"):
        return Permission.ALLOWED
    passable = profile.barriers.get(barrier, profile.barriers.get("other", True)) and tags.get("locked") != "yes"
    return Permission.ALLOWED if passable else Permission.DENIED
