"""A profile's verdicts on a way or a node whose tags follow the clock."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from roadstar.graph.network import CLOSED, SIZE_NAMES, SIZE_SCALE
from roadstar_preprocessing.profiles.access import Permission
from roadstar_preprocessing.profiles.keys import RuleKeys
from roadstar_preprocessing.profiles.nodes import NodeRule
from roadstar_preprocessing.profiles.timed_tags import MAX_SCHEDULES, TOO_MANY_SCHEDULES, TimedTags, choices_of
from roadstar_preprocessing.profiles.timetables import timetables_of
from roadstar_preprocessing.profiles.ways import WayRule
from roadstar_preprocessing.readers.extract import Tags

Verdict = TypeVar("Verdict", WayRule, NodeRule)

CLOSED_LIMITS = (CLOSED / SIZE_SCALE,) * len(SIZE_NAMES)


class TimedVerdicts(NamedTuple, Generic[Verdict]):
    schedules: tuple[str, ...]
    variants: list[Verdict]


def timed_verdicts(
    parts: list[Tags], keys: RuleKeys, judge: Callable[[list[Tags], set[str]], Verdict], warnings: set[str]
) -> TimedVerdicts[Verdict] | None:
    """None if its tags name no time. `judge` gives one verdict for all parts of a way or node."""
    timed = [TimedTags(tags, keys.holds, timetables_of(tags, warnings)) for tags in parts]
    schedules = tuple(dict.fromkeys(hours for tags in timed for hours in tags.schedules))
    if len(schedules) > MAX_SCHEDULES:
        warnings.add(TOO_MANY_SCHEDULES)
    if not 0 < len(schedules) <= MAX_SCHEDULES:
        return None
    remarks: set[str] = set()
    variants = [judge([tags.when(holding) for tags in timed], remarks) for holding in choices_of(schedules)]
    warnings.update(remark for remark in remarks if "limit not understood" in remark)
    return TimedVerdicts(schedules, variants)


def widened_way(usual: WayRule, variants: list[WayRule]) -> WayRule:
    """The usual rule, with each direction that opens at some time. Those have the limit CLOSED."""
    rule = usual if any(usual.kmh) else next((variant for variant in variants if any(variant.kmh)), usual)
    top_kmh = [max(variant.kmh[side] for variant in variants) for side in (0, 1)]
    needs_a_time = tuple(bool(top and not own) for top, own in zip(top_kmh, usual.kmh, strict=True))
    return rule._replace(
        kmh=tuple(own or top for top, own in zip(top_kmh, usual.kmh, strict=True)),
        limits=tuple(CLOSED_LIMITS if needs else own for needs, own in zip(needs_a_time, usual.limits, strict=True)),
        needs_a_time=needs_a_time,
    )


def widened_node(usual: NodeRule, variants: list[NodeRule]) -> NodeRule:
    if usual.permission != Permission.DENIED or all(variant.permission == Permission.DENIED for variant in variants):
        return usual
    return usual._replace(permission=Permission.ALLOWED, limits=CLOSED_LIMITS, needs_a_time=True)
