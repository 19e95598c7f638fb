"""A network under its rules by the clock: at one moment, at its most lenient, or at its strictest."""

from functools import reduce

import numpy as np

from roadstar.core.arrays import Array, distinct, frozen
from roadstar.graph.network import CLOSED, Network, Penalties, SizeLimits
from roadstar.timing.calendar import Calendar
from roadstar.timing.rules import ClockRules, Ruled, Rules, Variants, variants_at


def most_lenient(rules: Rules) -> Variants:
    """For each rule, the best that any of its variants allows."""
    variants, first = rules.variants, rules.first_variant
    return Variants(
        limits=np.maximum.reduceat(variants.limits, first),
        local_limits=np.maximum.reduceat(variants.local_limits, first),
        is_restricted=np.minimum.reduceat(variants.is_restricted, first),
        pace=np.minimum.reduceat(variants.pace, first),
        preference=np.minimum.reduceat(variants.preference, first),
        speed_limit=np.maximum.reduceat(variants.speed_limit, first),
    )


def strictest_limits(rules: Rules, calendar: Calendar, since: int, until: int) -> Array:
    """For each rule, the tightest that it sets between two moments."""
    changes = distinct(calendar.changes[(since < calendar.changes) & (calendar.changes <= until)])
    in_force = (rules.variants.limits[variants_at(rules, calendar, moment)] for moment in [since, *changes.tolist()])
    limits: Array = reduce(np.minimum, in_force)
    return limits


def always_paid(clock: ClockRules) -> Array:
    """For each entry, whether it is into a restricted road at every time that it can be made."""
    variants, first, entries = clock.rules.variants, clock.rules.first_variant, clock.entries
    is_closed = (variants.limits == CLOSED).any(axis=1)
    is_ever = np.maximum.reduceat(variants.is_restricted & ~is_closed, first)
    is_always = np.minimum.reduceat(variants.is_restricted | is_closed, first)
    leads_in = is_always[entries["head_rule"]] | is_always[entries["node_rule"]]
    is_paid: Array = leads_in & ~is_ever[entries["tail_rule"]] & (entries["is_u_turn"] == 0)
    return is_paid


def lenient_network(network: Network, clock: ClockRules) -> Network:
    """No path costs more on it than it does at any moment."""
    if not len(clock.rules.first_variant):
        return network
    assert network.local_limits
    lenient = _under(network, clock, most_lenient(clock.rules), always_paid(clock))
    return lenient._replace(local_limits=network.local_limits._replace(waived_arcs=clock.entries["arc"]))


def network_at(network: Network, clock: ClockRules, in_force: Variants) -> Network:
    """`in_force` has a variant for each rule."""
    if not len(clock.rules.first_variant):
        return network
    assert network.local_limits
    tail, head, node = (in_force.is_restricted[clock.entries[f"{part}_rule"]] for part in ("tail", "head", "node"))
    is_paid = ~tail & (head | node) & (clock.entries["is_u_turn"] == 0)
    limits = _with_limits(network.local_limits.limits, clock, in_force.local_limits)
    return _under(network, clock, in_force, is_paid)._replace(local_limits=network.local_limits._replace(limits=limits))


def with_rule_limits(network: Network, clock: ClockRules, limits: Array) -> Network:
    """`limits` has a row for each rule."""
    if not len(limits):
        return network
    return network._replace(size_limits=_with_limits(network.size_limits, clock, limits))


def _under(network: Network, clock: ClockRules, variants: Variants, is_paid: Array) -> Network:
    preference = network.vertices.preference.copy()
    preference[clock.vertices.item] *= variants.preference[clock.vertices.rule]
    edges = network.edges
    if len(clock.component):
        edges = edges._replace(component=clock.component, isolation=clock.isolation)
    return with_rule_limits(network, clock, variants.limits)._replace(
        edges=edges,
        vertices=network.vertices._replace(preference=frozen(preference)),
        penalties=_with_entries(network.penalties, clock, is_paid),
    )


def _with_entries(usual: Penalties, clock: ClockRules, is_paid: Array) -> Penalties:
    arcs = distinct(np.concatenate([usual.arc, clock.entries["arc"]]))
    costs = np.zeros((2, len(arcs)), np.int32)
    costs[:, np.searchsorted(arcs, usual.arc)] = usual.time, usual.distance
    change = is_paid.astype(np.int32) - clock.entries["is_usually_paid"]
    costs[:, np.searchsorted(arcs, clock.entries["arc"])] += np.outer(clock.penalty, change)
    return Penalties(arcs, *costs)


def _with_limits(usual: SizeLimits, clock: ClockRules, rule_limits: Array) -> SizeLimits:
    vertices = _replaced(usual.vertex, usual.vertex_limit, clock.vertices, rule_limits)
    return frozen(SizeLimits(*vertices, *_replaced(usual.arc, usual.arc_limit, clock.arcs, rule_limits)))


def _replaced(items: Array, limits: Array, ruled: Ruled, rule_limits: Array) -> tuple[Array, Array]:
    """An item with several rules has the tightest of their limits."""
    is_kept = ~np.isin(items, ruled.item)
    items = np.concatenate([items[is_kept], ruled.item])
    order = np.argsort(items, kind="stable")
    items, first = np.unique(items[order], return_index=True)
    return items, np.minimum.reduceat(np.concatenate([limits[is_kept], rule_limits[ruled.rule]])[order], first)
