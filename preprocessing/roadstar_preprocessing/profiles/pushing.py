"""Where a cyclist gets off and walks."""

from roadstar_preprocessing.profiles.access import Access, Permission, matches
from roadstar_preprocessing.profiles.clauses import CONDITIONAL
from roadstar_preprocessing.profiles.directions import is_roundabout
from roadstar_preprocessing.profiles.kinds import is_ferry, is_tunnel
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.timetables import OLDER_KEYS
from roadstar_preprocessing.readers.extract import Tags

_NOT_FOR_WALKERS = ("no", "use_sidepath", "private")


def must_push(profile: Profile, tags: Tags, sides: list[Access]) -> bool:
    told_to_dismount = any(tags.get(mode) == "dismount" for mode in profile.modes) and not is_ferry(tags)
    lacks_leave = all(access.permission == Permission.DENIED and not access.is_signed for access in sides)
    return told_to_dismount or (lacks_leave and matches(tags, profile.pushing.ways))


def may_push_against(profile: Profile, tags: Tags) -> bool:
    """Whether a walker could go against this one-way, and safely."""
    if not matches(tags, profile.pushing.against_oneway) or tags.get("foot") in _NOT_FOR_WALKERS:
        return False
    if _has_hours(profile, tags):
        return False
    return not (is_roundabout(tags) or is_tunnel(tags) or tags.get("conveying", "no") != "no")


def _has_hours(profile: Profile, tags: Tags) -> bool:
    """Whether its directions may change by the clock. An edge is flagged for pushing at all times or at none."""
    keys = *profile.oneway.keys, *profile.oneway.contraflow
    return any(key + CONDITIONAL in tags for key in keys) or not OLDER_KEYS.isdisjoint(tags)
