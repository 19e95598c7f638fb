"""A profile's verdict on each distinct set of tags, as arrays."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar_preprocessing.profiles.nodes import NodeRule, node_rule
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.ways import WayRule, way_rule
from roadstar_preprocessing.readers.extract import Extract, Tags

# The endings of fields in WayRule and NodeRule. Of any other field, more is stricter.
_LESS_IS_STRICTER = ("kmh", "permission", "limits", "exempt")


class Rules(NamedTuple):
    """Each table has the fields of its rule as columns, and a row for each tag set."""

    profile: Profile
    ways: dict[str, Array]
    nodes: dict[str, Array]
    dropped: Counter[str]
    takes_own_speeds: bool  # those of the map, where it has them

    @property
    def is_usable(self) -> Array:
        """For each tag set, whether a way with it may be travelled in some direction."""
        return np.asarray(self.ways["kmh"].any(axis=1))


def apply_profile(profile: Profile, extract: Extract, *, takes_own_speeds: bool = False) -> Rules:
    dropped: Counter[str] = Counter()

    def tabulate(
        subject: str,
        uses: Array,
        judge: Callable[[Profile, Tags, set[str]], WayRule | NodeRule],
        unused: WayRule | NodeRule,
    ) -> dict[str, Array]:
        rules = []
        for tag_set, count in enumerate(np.bincount(uses, minlength=len(extract.tag_sets)).tolist()):
            warnings: set[str] = set()
            verdicts = [judge(profile, tags, warnings) for tags in extract.variants(tag_set)] if count else [unused]
            rules.append(_strictest(verdicts))
            dropped.update({f"{subject}: {warning}": count for warning in warnings})
        return {field: np.array(column) for field, column in zip(unused._fields, zip(*rules, strict=True), strict=True)}

    ways = tabulate("ways", extract.way_tags, way_rule, WayRule())
    nodes = tabulate("nodes", extract.node_tags, node_rule, NodeRule())
    return Rules(profile, ways, nodes, dropped, takes_own_speeds)


def _strictest(rules: list[WayRule | NodeRule]) -> tuple[Any, ...]:
    """The rule for a whole way or node, from those for its parts: a traveller must pass them all."""
    if len(rules) == 1:
        return rules[0]
    return tuple(map(_strictest_value, rules[0]._fields, zip(*rules, strict=True)))


def _strictest_value(field: str, values: tuple[Any, ...]) -> Any:
    if field == "flags":
        return np.bitwise_or.reduce(values)
    return np.min(values, axis=0) if field.endswith(_LESS_IS_STRICTER) else np.max(values, axis=0)
