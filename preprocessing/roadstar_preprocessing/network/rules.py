"""A profile's verdict on each distinct set of tags, as arrays."""

from collections import Counter
from collections.abc import Callable
from typing import Any, Generic, NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar_preprocessing.profiles.keys import rule_keys
from roadstar_preprocessing.profiles.nodes import NodeRule, node_rule
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.timed_verdicts import (
    TimedVerdicts,
    Verdict,
    timed_verdicts,
    widened_node,
    widened_way,
)
from roadstar_preprocessing.profiles.ways import NOT_A_ROAD, WayRule, way_rule
from roadstar_preprocessing.readers.extract import Extract, Tags

# The endings of fields in WayRule and NodeRule. Of any other field, more is stricter.
_LESS_IS_STRICTER = ("kmh", "permission", "limits", "exempt")
_NEEDS_A_TIME = "open at certain times only, to requests that give one"


class Rules(NamedTuple):
    """Each table has the fields of its rule as columns, and a row for each tag set."""

    profile: Profile
    ways: dict[str, Array]
    nodes: dict[str, Array]
    dropped: Counter[str]
    takes_own_speeds: bool  # those of the map, where it has them
    timed_ways: dict[int, TimedVerdicts[WayRule]]  # by tag set, where the clock has a say
    timed_nodes: dict[int, TimedVerdicts[NodeRule]]

    @property
    def is_usable(self) -> Array:
        """For each tag set, whether a way with it may be travelled in some direction."""
        return np.asarray(self.ways["kmh"].any(axis=1))


class _Subject(NamedTuple, Generic[Verdict]):
    """Ways, or nodes."""

    name: str
    tag_sets: Array  # of each
    judge: Callable[[Profile, Tags, set[str]], Verdict]
    widened: Callable[[Verdict, list[Verdict]], Verdict]
    unused: Verdict


def apply_profile(profile: Profile, extract: Extract, *, takes_own_speeds: bool = False) -> Rules:
    dropped: Counter[str] = Counter()
    way_subject = _Subject("ways", extract.way_tags, way_rule, widened_way, WayRule())
    node_subject = _Subject("nodes", extract.node_tags, node_rule, widened_node, NodeRule())
    ways, timed_ways = _tabulate(profile, extract, way_subject, dropped)
    nodes, timed_nodes = _tabulate(profile, extract, node_subject, dropped)
    return Rules(profile, ways, nodes, dropped, takes_own_speeds, timed_ways, timed_nodes)


def _tabulate(
    profile: Profile, extract: Extract, subject: _Subject[Verdict], dropped: Counter[str]
) -> tuple[dict[str, Array], dict[int, TimedVerdicts[Verdict]]]:
    def judge(parts: list[Tags], warnings: set[str]) -> Verdict:
        return _strictest([subject.judge(profile, tags, warnings) for tags in parts])

    keys, uses = rule_keys(profile), np.bincount(subject.tag_sets, minlength=len(extract.tag_sets))
    rules = [subject.unused] * len(uses)
    timed = {}
    for tag_set in np.flatnonzero(uses).tolist():
        warnings: set[str] = set()
        parts = extract.variants(tag_set)
        usual = rules[tag_set] = judge(parts, warnings)
        verdicts = None if NOT_A_ROAD in warnings else timed_verdicts(parts, keys, judge, warnings)
        if verdicts and set(verdicts.variants) != {usual}:
            timed[tag_set] = verdicts
            rules[tag_set] = subject.widened(usual, verdicts.variants)
            if usual == subject.unused != rules[tag_set]:
                warnings = {each for each in warnings if not each.startswith("left out")} | {_NEEDS_A_TIME}
        dropped.update({f"{subject.name}: {warning}": uses.item(tag_set) for warning in warnings})
    columns = zip(subject.unused._fields, zip(*rules, strict=True), strict=True)
    return {field: np.array(column) for field, column in columns}, timed


def _strictest(rules: list[Verdict]) -> Verdict:
    """The rule for a whole way or node, from those for its parts: a traveller must pass them all."""
    if len(rules) == 1:
        return rules[0]
    values = map(_strictest_value, rules[0]._fields, zip(*rules, strict=True))
    return type(rules[0])(*map(_as_tuples, values))


def _as_tuples(value: Array) -> Any:
    return tuple(map(_as_tuples, value)) if value.ndim else value.item()


def _strictest_value(field: str, values: tuple[Any, ...]) -> Any:
    if field == "flags":
        return np.bitwise_or.reduce(values)
    return np.min(values, axis=0) if field.endswith(_LESS_IS_STRICTER) else np.max(values, axis=0)
