"""In which directions a way may be travelled."""

from roadstar_preprocessing.profiles.access import matches
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.readers.extract import Tags

_ALONG = ("yes", "true", "1")
_AGAINST = ("-1", "reverse")
_BOTH_WAYS = ("no", "false", "0", "alternating")


def is_roundabout(tags: Tags) -> bool:
    return tags.get("junction") in ("roundabout", "circular")


def is_against_its_way(tags: Tags) -> bool:
    return tags.get("oneway") in _AGAINST


def is_two_way(tags: Tags) -> bool:
    """For traffic in general. Slip roads often lack the tag."""
    is_implied_one_way = is_roundabout(tags) or tags.get("highway") in ("motorway", "motorway_link")
    return tags.get("oneway", "yes" if is_implied_one_way else "no") not in _ALONG + _AGAINST


def oneway_value(profile: Profile, tags: Tags) -> str:
    """That of the first of the profile's keys. A moving way's direction comes before plain `oneway`."""
    key = next((key for key in profile.oneway.keys if key in tags), "")
    conveying = tags.get("conveying", "no")
    if conveying == "no" or key not in ("", "oneway"):
        return tags.get(key, "")
    if conveying in ("forward", "backward"):
        return "yes" if conveying == "forward" else "-1"
    plain = tags.get("oneway", "")  # On an escalator it binds walkers too.
    return plain if key or plain in _ALONG + _AGAINST else ""


def open_directions(profile: Profile, tags: Tags, oneway: str) -> tuple[bool, bool]:
    """Forward and backward."""
    rules = profile.oneway
    if oneway == "reversible":
        return False, False
    own_rule = any(key in tags for key in rules.keys if key != "oneway")
    if oneway in _BOTH_WAYS or (not own_rule and matches(tags, rules.contraflow)):
        return True, True
    if oneway in _AGAINST:
        return False, True
    implied = rules.implied and (tags.get("highway") == "motorway" or is_roundabout(tags))
    return True, not (oneway in _ALONG or implied)
