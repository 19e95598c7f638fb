"""A profile's verdict on each distinct set of tags, as arrays."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar_preprocessing.profiles.nodes import NodeRule, node_rule
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.ways import WayRule, way_rule
from roadstar_preprocessing.readers.extract import Extract, Tags


class Rules(NamedTuple):
    """Each table has the fields of its rule as columns, and a row for each tag set."""

    profile: Profile
    ways: dict[str, Array]
    nodes: dict[str, Array]
    dropped: Counter[str]

    @property
    def is_usable(self) -> Array:
        """For each tag set, whether a way with it may be travelled in some direction."""
        return np.asarray(self.ways["kmh"].any(axis=1))


def apply_profile(profile: Profile, extract: Extract) -> Rules:
    dropped: Counter[str] = Counter()

    def tabulate(
        subject: str,
        uses: Array,
        judge: Callable[[Profile, Tags, set[str]], WayRule | NodeRule],
        unused: WayRule | NodeRule,
    ) -> dict[str, Array]:
        rules, counts = [], np.bincount(uses, minlength=len(extract.tag_sets)).tolist()
        for tags, count in zip(extract.tag_sets, counts, strict=True):
            warnings: set[str] = set()
            rules.append(judge(profile, tags, warnings) if count else unused)
            dropped.update({f"{subject}: {warning}": count for warning in warnings})
        return {field: np.array(column) for field, column in zip(unused._fields, zip(*rules, strict=True), strict=True)}

    ways = tabulate("ways", extract.way_tags, way_rule, WayRule())
    return Rules(profile, ways, tabulate("nodes", extract.node_tags, node_rule, NodeRule()), dropped)
