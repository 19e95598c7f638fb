"""Who pays on a way or at a booth."""

from roadstar_preprocessing.profiles.modes import MODES, VEHICLE_CATEGORIES
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.values import split_list
from roadstar_preprocessing.readers.extract import Tags

# Tolls that spare cars, where one of these is all that the tags name.
HEAVY_TOLL_KEYS = ("toll:hgv", "toll:bus", *(f"toll:{name}" for name in VEHICLE_CATEGORIES if name != "M1"))


def is_tolled(profile: Profile, tags: Tags) -> bool:
    value = next((tags[key] for key in profile.toll_keys if key in tags), "no")
    words = set(split_list(value)) if value != "no" else set()
    return bool(words - MODES or words & profile.own_modes)  # A value may name who pays, as `snowmobile` does.


def is_exempt(profile: Profile, tags: Tags) -> bool:
    """Whether the tags say that others pay, and this traveller does not."""
    if is_tolled(profile, tags):
        return False
    has_own_rule = any(key in tags for key in profile.toll_keys if key != "toll")
    return has_own_rule or any(tags.get(key, "no") != "no" for key in ("toll", *HEAVY_TOLL_KEYS))


def collects_toll(profile: Profile, tags: Tags) -> bool:
    """Whether a node is a booth or a gantry at which this traveller pays."""
    is_booth = tags.get("barrier") == "toll_booth" or tags.get("highway") == "toll_gantry"
    is_free = tags.get("toll") == "no" or is_exempt(profile, tags)
    return is_booth and (is_tolled(profile, tags) or not is_free)
