"""Giving a rule by the clock to each vertex and arc of a network that needs one."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np

from roadstar.core.arrays import Array, distinct, frozen, members
from roadstar.timing.rules import ENTRY, NO_CLOCK_RULES, ClockRules, Ruled
from roadstar_preprocessing.countries.locales import Locale
from roadstar_preprocessing.network.assembly import Assembly, SpareUTurn
from roadstar_preprocessing.network.rule_book import Rule, RuleBook, Variant
from roadstar_preprocessing.network.rules import Rules
from roadstar_preprocessing.network.variants import (
    rule_of_ban,
    rule_of_node,
    rule_of_u_turn,
    rule_of_way,
    usual_variant,
)


def find_clock_rules(assembly: Assembly, rules: Rules, locales_of: Callable[[Array], list[Locale]]) -> ClockRules:
    """`locales_of` takes some points of the roads."""
    network, vertex_side, arc_tags = assembly.network, assembly.vertex_side, assembly.arc_tags
    turns, vertex_dart, book = network.turns, network.vertices.dart, RuleBook()
    way_rule, node_rule = cache(partial(rule_of_way, rules)), cache(partial(rule_of_node, rules))

    def numbers(each: Iterable[Rule], at_vertices: Array) -> Array:
        locales = locales_of(network.edges.dart_point[vertex_dart[at_vertices]])
        return np.array(list(map(book.number, each, locales)), np.uint32)

    def of_vertices(vertices: Array) -> Array:
        return numbers(map(way_rule, vertex_side[vertices].tolist()), vertices)

    def of_nodes(arcs: Array) -> Array:
        return numbers(map(node_rule, arc_tags[arcs].tolist()), turns.head[arcs])

    timed_sides = [2 * tag_set + side for tag_set in rules.timed_ways for side in (0, 1)]
    timed_sides = [side for side in timed_sides if set(way_rule(side).variants) != {usual_variant(rules, side)}]
    vertices = np.flatnonzero(np.isin(vertex_side, timed_sides))
    bans = [(arc, rule_of_ban(ban)) for arc, ban in assembly.banned_arcs]
    bans += _u_turn_bans(assembly, rules, bans)
    banned = np.array([arc for arc, _ in bans], np.int64)
    at_timed_nodes = np.flatnonzero(np.isin(arc_tags, list(rules.timed_nodes)))
    # An arc's rules replace its usual limits, so that of its node is among them even if it never changes.
    arcs = distinct(np.concatenate([banned, at_timed_nodes]))
    if not (len(vertices) or len(arcs)):
        return NO_CLOCK_RULES
    ruled_arcs = np.concatenate([arcs, banned])
    ban_rules = numbers((rule for _, rule in bans), turns.head[banned])
    arc_rules, order = np.concatenate([of_nodes(arcs), ban_rules]), np.argsort(ruled_arcs, kind="stable")

    changing_sides = [side for side in timed_sides if _changes_entries(way_rule(side), usual_variant(rules, side))]
    changing = vertices[np.isin(vertex_side[vertices], changing_sides)]
    into, out_of = turns.in_arc[members(turns.first_in, changing)], members(turns.first_out, changing)
    entry_arcs = distinct(np.concatenate([into, out_of, at_timed_nodes]))
    tails, heads = turns.tails_of(entry_arcs), turns.head[entry_arcs]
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


def _u_turn_bans(assembly: Assembly, rules: Rules, bans: list[tuple[int, Rule]]) -> list[tuple[int, Rule]]:
    """One for each way on, since a single open one is enough to forbid a spare U-turn."""
    bans_on = defaultdict(list)
    for arc, ban in bans:
        bans_on[arc].append(ban)

    def ban_of(u_turn: SpareUTurn) -> Rule:
        head = assembly.network.turns.head[u_turn.way_on]
        of_way = rule_of_way(rules, assembly.vertex_side.item(head))
        of_node = rule_of_node(rules, assembly.arc_tags.item(u_turn.way_on))
        before = usual_variant(rules, assembly.vertex_side.item(u_turn.tail))
        return rule_of_u_turn([of_way, of_node, *bans_on[u_turn.way_on]], is_restricted=before.is_restricted)

    return [(u_turn.arc, ban_of(u_turn)) for u_turn in assembly.spare_u_turns]


def _changes_entries(rule: Rule, usual: Variant) -> bool:
    return len({(variant.is_restricted, variant.local_limits) for variant in (usual, *rule.variants)}) > 1
