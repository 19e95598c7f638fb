"""The rule by the clock of one way, node, restriction or U-turn, with all of its variants."""

from roadstar_preprocessing.network.restrictions import TimedBan
from roadstar_preprocessing.network.rule_book import Rule, Variant
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.profiles.access import Permission
from roadstar_preprocessing.profiles.timed_tags import MAX_SCHEDULES, choices_of
from roadstar_preprocessing.profiles.timed_verdicts import CLOSED_LIMITS


def usual_variant(rules: Rules, vertex_side: int) -> Variant:
    place, ways = divmod(vertex_side, 2), rules.ways
    limits, local_limits = (tuple(ways[column][place].tolist()) for column in ("limits", "local_limits"))
    return Variant(limits, local_limits, bool(ways["restricted"][place]))


def rule_of_way(rules: Rules, vertex_side: int) -> Rule:
    tag_set, side = divmod(vertex_side, 2)
    usual, timed = usual_variant(rules, vertex_side), rules.timed_ways.get(tag_set)
    if timed is None:
        return Rule((), (usual,))
    kmh, preference = rules.ways["kmh"].item(tag_set, side), rules.ways["preference"].item(tag_set, side)
    limit_kmh = rules.ways["limit_kmh"].item(tag_set, side)
    variants = (
        Variant(
            limits=verdict.limits[side],
            local_limits=verdict.local_limits[side],
            is_restricted=verdict.restricted[side],
            pace=kmh / verdict.kmh[side],
            preference=verdict.preference[side] / preference,
            speed_limit=0 if verdict.limit_kmh[side] == limit_kmh else verdict.limit_kmh[side],
        )
        if verdict.kmh[side]
        else usual._replace(limits=CLOSED_LIMITS)
        for verdict in timed.variants
    )
    return Rule(timed.schedules, tuple(variants))


def rule_of_node(rules: Rules, tag_set: int) -> Rule:
    if timed := rules.timed_nodes.get(tag_set):
        schedules = timed.schedules
        rows = [(each.permission, each.limits, each.local_limits) for each in timed.variants]
    else:
        limits, local_limits = (tuple(rules.nodes[column][tag_set].tolist()) for column in ("limits", "local_limits"))
        schedules, rows = (), [(rules.nodes["permission"][tag_set], limits, local_limits)]
    variants = (
        Variant(CLOSED_LIMITS if given == Permission.DENIED else limits, local, bool(given == Permission.RESTRICTED))
        for given, limits, local in rows
    )
    return Rule(schedules, tuple(variants))


def rule_of_ban(ban: TimedBan) -> Rule:
    return Rule(ban.schedules, tuple(Variant(CLOSED_LIMITS) if holds else Variant() for holds in ban.variants))


def rule_of_u_turn(way_on: list[Rule], *, is_restricted: bool) -> Rule:
    """Open while any of those rules bars the way on, as on a map that had it barred for good."""
    schedules = tuple(dict.fromkeys(hours for rule in way_on for hours in rule.schedules))
    if len(schedules) > MAX_SCHEDULES:
        return Rule((), (Variant(),))

    def bars(variant: Variant) -> bool:
        return variant.limits == CLOSED_LIMITS or (variant.is_restricted and not is_restricted)

    are_barred = (any(bars(rule.when(holding)) for rule in way_on) for holding in choices_of(schedules))
    return Rule(schedules, tuple(Variant() if is_barred else Variant(CLOSED_LIMITS) for is_barred in are_barred))
