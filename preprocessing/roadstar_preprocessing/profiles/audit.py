"""What the build's summary says of a way's or a node's access values and conditional tags."""

from roadstar_preprocessing.profiles import values
from roadstar_preprocessing.profiles.access import Permission, meaning
from roadstar_preprocessing.profiles.clauses import CONDITIONAL, Clause, split_clauses
from roadstar_preprocessing.profiles.conditions import read_condition
from roadstar_preprocessing.profiles.keys import RuleKeys, rule_keys
from roadstar_preprocessing.profiles.limits import read_limit
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.timed_tags import with_times_apart
from roadstar_preprocessing.readers.extract import Tags


def audit(profile: Profile, tags: Tags, warnings: set[str]) -> None:
    """Each warning names its key, so that two tags of one way count as two. Overruled tags count too."""
    keys = rule_keys(profile)
    for key, value in tags.items():
        if key in keys.access and any(meaning(profile, word) is None for word in values.split_list(value)):
            warnings.add(f"access value not understood, so ignored ({key})")
        elif key.endswith(CONDITIONAL):
            plain_key = key.removesuffix(CONDITIONAL)
            if keys.holds(plain_key):
                enforced = [_is_enforced(profile, keys, plain_key, clause) for clause in split_clauses(value)]
                warnings.add(f"conditional tag, {enforcement(enforced)} ({plain_key})")


def enforcement(clause_is_enforced: list[bool]) -> str:
    if not any(clause_is_enforced):
        return "not enforced"
    return "enforced" if all(clause_is_enforced) else "partly enforced"


def holds_by_vehicle(profile: Profile, clause: Clause) -> bool:
    """Whether the traveller's vehicle alone settles if the clause holds."""
    conditions = read_condition(profile, clause.condition)
    return bool(clause.value) and conditions is not None and not any(each.is_local for each in conditions)


def _is_enforced(profile: Profile, keys: RuleKeys, key: str, clause: Clause) -> bool:
    """Only permissions and size limits can make an exception for local traffic. Tolls never follow the clock."""
    if not key.startswith("toll"):
        clause = with_times_apart(clause).rest
    is_understood = read_condition(profile, clause.condition) is not None
    if key in keys.limits:
        return is_understood and read_limit(keys.limits[key], clause.value) is not None
    if key in keys.access:
        given = Permission.ALLOWED if clause.value == "none" else meaning(profile, clause.value)
        if given != Permission.DENIED:
            return is_understood and given is not None
    return holds_by_vehicle(profile, clause)
