"""Giving a rule by the clock to each vertex and arc of a network that needs one."""

from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np

from roadstar.core.arrays import Array, distinct, frozen, members
from roadstar.timing.rules import ENTRY, NO_CLOCK_RULES, ClockRules, Ruled
from roadstar_preprocessing.countries.locales import Locale
from roadstar_preprocessing.network.assembly import Assembly
from roadstar_preprocessing.network.restrictions import TimedBan
from roadstar_preprocessing.network.rule_book import Rule, RuleBook, Variant
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.profiles.access import Permission
from roadstar_preprocessing.profiles.timed_verdicts import CLOSED_LIMITS


def find_clock_rules(assembly: Assembly, rules: Rules, locales_of: Callable[[Array], list[Locale]]) -> ClockRules:
    """`locales_of` takes some points of the roads."""
    network, vertex_side, arc_tags = assembly.network, assembly.vertex_side, assembly.arc_tags
    turns, vertex_dart, book = network.turns, network.vertices.dart, RuleBook()
    way_rule, node_rule = cache(partial(_way_rule, rules)), cache(partial(_node_rule, rules))

    def numbers(each: Iterable[Rule], at_vertices: Array) -> Array:
        locales = locales_of(network.edges.dart_point[vertex_dart[at_vertices]])
        return np.array(list(map(book.number, each, locales)), np.uint32)

    def of_vertices(vertices: Array) -> Array:
        return numbers(map(way_rule, vertex_side[vertices].tolist()), vertices)

    def of_nodes(arcs: Array) -> Array:
        return numbers(map(node_rule, arc_tags[arcs].tolist()), turns.head[arcs])

    timed_sides = [2 * tag_set + side for tag_set in rules.timed_ways for side in (0, 1)]
    timed_sides = [side for side in timed_sides if set(way_rule(side).variants) != {_usual_way(rules, side)}]
    vertices = np.flatnonzero(np.isin(vertex_side, timed_sides))
    banned = np.array([arc for arc, _ in assembly.banned_arcs], np.int64)
    at_timed_nodes = np.flatnonzero(np.isin(arc_tags, list(rules.timed_nodes)))
    # An arc's rules replace its usual limits, so that of its node is among them even if it never changes.
    arcs = distinct(np.concatenate([banned, at_timed_nodes, assembly.spare_u_turns]))
    if not (len(vertices) or len(arcs)):
        return NO_CLOCK_RULES
    ruled_arcs = np.concatenate([arcs, banned])
    ban_rules = numbers((_ban_rule(ban) for _, ban in assembly.banned_arcs), turns.head[banned])
    arc_rules, order = np.concatenate([of_nodes(arcs), ban_rules]), np.argsort(ruled_arcs, kind="stable")

    changing_sides = [side for side in timed_sides if _changes_entries(way_rule(side), _usual_way(rules, side))]
    changing = vertices[np.isin(vertex_side[vertices], changing_sides)]
    into, out_of = turns.in_arc[members(turns.first_in, changing)], members(turns.first_out, changing)
    entry_arcs = distinct(np.concatenate([into, out_of, at_timed_nodes]))
    tails = np.searchsorted(turns.first_out, entry_arcs.astype(np.uint32), "right") - 1
    heads = turns.head[entry_arcs]
    entries = np.empty(len(entry_arcs), ENTRY)
    entries["arc"] = entry_arcs
    entries["tail_rule"], entries["head_rule"] = of_vertices(tails), of_vertices(heads)
    entries["node_rule"] = of_nodes(entry_arcs)
    entries["is_u_turn"] = vertex_dart[heads] == vertex_dart[tails] ^ 1
    entries["is_usually_paid"] = assembly.arc_enters_restricted[entry_arcs]

    assert network.local_limits
    ruled_vertices = Ruled(vertices.astype(np.uint32), of_vertices(vertices))
    component, isolation = assembly.with_all_open or (NO_CLOCK_RULES.component, NO_CLOCK_RULES.isolation)
    clock = ClockRules(
        schedules=book.schedules(),
        rules=book.rules(),
        vertices=ruled_vertices,
        arcs=Ruled(ruled_arcs[order].astype(np.uint32), arc_rules[order]),
        entries=entries,
        penalty=network.local_limits.penalty,
        component=component,
        isolation=isolation,
    )
    return frozen(clock)


def _usual_way(rules: Rules, vertex_side: int) -> Variant:
    place, ways = divmod(vertex_side, 2), rules.ways
    limits, local_limits = (tuple(ways[column][place].tolist()) for column in ("limits", "local_limits"))
    return Variant(limits, local_limits, bool(ways["restricted"][place]))


def _way_rule(rules: Rules, vertex_side: int) -> Rule:
    tag_set, side = divmod(vertex_side, 2)
    usual, timed = _usual_way(rules, vertex_side), rules.timed_ways.get(tag_set)
    if timed is None:
        return Rule((), (usual,))
    kmh, preference = rules.ways["kmh"].item(tag_set, side), rules.ways["preference"].item(tag_set)
    variants = (
        Variant(
            limits=verdict.limits[side],
            local_limits=verdict.local_limits[side],
            is_restricted=verdict.restricted[side],
            pace=kmh / verdict.kmh[side],
            preference=verdict.preference / preference,
        )
        if verdict.kmh[side]
        else usual._replace(limits=CLOSED_LIMITS)
        for verdict in timed.variants
    )
    return Rule(timed.schedules, tuple(variants))


def _node_rule(rules: Rules, tag_set: int) -> Rule:
    if timed := rules.timed_nodes.get(tag_set):
        schedules, rows = (
            timed.schedules,
            [(each.permission, each.limits, each.local_limits) for each in timed.variants],
        )
    else:
        limits, local_limits = (tuple(rules.nodes[column][tag_set].tolist()) for column in ("limits", "local_limits"))
        schedules, rows = (), [(rules.nodes["permission"][tag_set], limits, local_limits)]
    variants = (
        Variant(CLOSED_LIMITS if given == Permission.DENIED else limits, local, bool(given == Permission.RESTRICTED))
        for given, limits, local in rows
    )
    return Rule(schedules, tuple(variants))


def _ban_rule(ban: TimedBan) -> Rule:
    return Rule(ban.schedules, tuple(Variant(CLOSED_LIMITS) if holds else Variant() for holds in ban.variants))


def _changes_entries(rule: Rule, usual: Variant) -> bool:
    return len({(variant.is_restricted, variant.local_limits) for variant in (usual, *rule.variants)}) > 1
