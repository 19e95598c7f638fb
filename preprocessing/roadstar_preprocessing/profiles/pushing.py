"""Where a cyclist gets off and walks."""

from roadstar_preprocessing.profiles.access import Access, Permission, matches
from roadstar_preprocessing.profiles.directions import is_roundabout
from roadstar_preprocessing.profiles.kinds import is_crossing, is_tunnel
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.readers.extract import Tags

_NOT_FOR_WALKERS = ("no", "use_sidepath", "private")


def must_push(profile: Profile, tags: Tags, sides: list[Access]) -> bool:
    told_to_dismount = any(tags.get(mode) == "dismount" for mode in profile.modes) and not is_crossing(tags)
    lacks_leave = all(access.permission == Permission.DENIED and not access.is_signed for access in sides)
    return told_to_dismount or (lacks_leave and matches(tags, profile.pushing.ways))


def may_push_against(profile: Profile, tags: Tags) -> bool:
    """Whether a walker could go against this one-way, and safely."""
    if not matches(tags, profile.pushing.against_oneway) or tags.get("foot") in _NOT_FOR_WALKERS:
        return False
    return not (is_roundabout(tags) or is_tunnel(tags) or tags.get("conveying", "no") != "no")
