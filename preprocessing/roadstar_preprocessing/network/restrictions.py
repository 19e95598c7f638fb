"""Turning restriction relations into the sequences of darts that they forbid."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from roadstar.graph.roads import Roads
from roadstar_preprocessing.network.junctions import JunctionGraph
from roadstar_preprocessing.network.members import MANOEUVRE_ANGLES, Darts, MemberFinder, UnusableError
from roadstar_preprocessing.profiles.audit import enforcement, holds_by_vehicle
from roadstar_preprocessing.profiles.clauses import CONDITIONAL, split_clauses
from roadstar_preprocessing.profiles.conditions import for_own_vehicle
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.profiles.timed_tags import (
    MAX_SCHEDULES,
    TOO_MANY_SCHEDULES,
    TimedTags,
    choices_of,
    with_times_apart,
)
from roadstar_preprocessing.profiles.timetables import timetables_of
from roadstar_preprocessing.profiles.values import split_list
from roadstar_preprocessing.readers.extract import Relation, Tags


class TimedBan(NamedTuple):
    sequence: Darts
    schedules: tuple[str, ...]
    variants: tuple[bool, ...]  # whether it holds in each
    is_usual: bool  # whether it holds for a request that gives no time


class Bans(NamedTuple):
    sequences: set[Darts]  # at all times
    timed: list[TimedBan]
    demanded_u_turns: set[int]  # The darts after which `only_u_turn` holds.
    relations: int


class _Forbidden(NamedTuple):
    """By one value of one relation."""

    sequences: frozenset[Darts] = frozenset()
    demanded_u_turns: frozenset[int] = frozenset()


def find_bans(relations: list[Relation], roads: Roads, graph: JunctionGraph, dropped: Counter[str]) -> Bans:
    bans = Bans(set(), [], set(), 0)
    if not graph.profile.turns.restriction_modes:
        return bans
    finder = MemberFinder(relations, roads, graph)
    applied = 0
    for relation in relations:
        warnings: set[str] = set()
        try:
            applied += _add_bans(relation, finder, graph, bans, warnings)
        except UnusableError as reason:
            warnings.add(str(reason))
        dropped.update(f"restrictions: {warning}" for warning in warnings)
    return bans._replace(relations=applied)


def _add_bans(relation: Relation, finder: MemberFinder, graph: JunctionGraph, bans: Bans, warnings: set[str]) -> bool:
    """Gives whether it ever binds the profile."""
    profile, keys = graph.profile, _binding_keys(graph.profile, relation.tags)
    if not keys:
        return False
    if not any(key.startswith("restriction") for key in relation.tags):
        raise UnusableError("value not understood")
    _audit(profile, relation.tags, keys, warnings)
    timed = TimedTags(relation.tags, keys.__contains__, timetables_of(relation.tags, warnings))
    schedules = timed.schedules if len(timed.schedules) <= MAX_SCHEDULES else ()
    if schedules != timed.schedules:
        warnings.add(TOO_MANY_SCHEDULES)

    usual = _value_in(profile, relation.tags, keys)
    variants = [_value_in(profile, timed.when(holding), keys) for holding in choices_of(schedules) if schedules]
    forbidden = {usual: _forbidden(usual, relation, finder, graph)}
    for value in sorted(set(variants) - {usual}):
        try:
            forbidden[value] = _forbidden(value, relation, finder, graph)
        except UnusableError as reason:
            warnings.add(str(reason))
            variants = [usual if each == value else each for each in variants]

    lists = [each.sequences for each in forbidden.values()]
    always = frozenset.intersection(*lists)
    bans.sequences.update(always)
    bans.demanded_u_turns.update(forbidden[usual].demanded_u_turns)
    for sequence in sorted(frozenset.union(*lists) - always):
        holds = tuple(sequence in forbidden[value].sequences for value in variants)
        bans.timed.append(TimedBan(sequence, schedules, holds, sequence in forbidden[usual].sequences))
    return any(forbidden)


def _binding_keys(profile: Profile, tags: Tags) -> list[str]:
    """The most specific first."""
    modes = profile.turns.restriction_modes
    _, _, only_for = tags["type"].partition(":")
    if only_for and only_for not in modes:
        return []
    is_exempt = any(mode in modes for mode in split_list(tags.get("except", "").replace(",", ";")))
    return [f"restriction:{mode}" for mode in modes] + ["restriction"] * (not is_exempt)


def _audit(profile: Profile, tags: Tags, keys: list[str], warnings: set[str]) -> None:
    for key in keys:
        if key + CONDITIONAL in tags:
            clauses = (with_times_apart(clause).rest for clause in split_clauses(tags[key + CONDITIONAL]))
            warnings.add(f"conditional, {enforcement([holds_by_vehicle(profile, clause) for clause in clauses])}")


def _value_in(profile: Profile, tags: Tags, keys: list[str]) -> str:
    """The restriction that holds for the profile's own vehicle; empty if none does."""
    in_force = for_own_vehicle(profile, tags, keys)
    value = next((in_force[key] for key in keys if key in in_force), "")
    return "" if value == "none" else value


def _forbidden(value: str, relation: Relation, finder: MemberFinder, graph: JunctionGraph) -> _Forbidden:
    if not value:
        return _Forbidden()
    kind, _, manoeuvre = value.partition("_")
    if kind not in ("no", "only") or manoeuvre not in MANOEUVRE_ANGLES:
        raise UnusableError("value not understood")
    paths = finder.paths(relation, manoeuvre)
    if kind == "no":
        return _Forbidden(frozenset(paths))
    # To demand a road that is mostly closed would leave no way on.
    paths = [path for path in paths if graph.dart_is_usual[list(path[1:])].all()]
    u_turns = frozenset(path[-2] for path in paths if path[-1] == path[-2] ^ 1)
    return _Forbidden(frozenset(_departures_from(paths, graph)), u_turns)


def _departures_from(paths: list[Darts], graph: JunctionGraph) -> Iterator[Darts]:
    """Every way of starting along one of these paths and then leaving them all."""
    allowed = {path[:length] for path in paths for length in range(2, len(path) + 1)}
    for start in {prefix[:-1] for prefix in allowed}:
        junction = graph.dart_junction[start[-1] ^ 1]
        for dart in graph.junction_dart[graph.junction_first_dart[junction] : graph.junction_first_dart[junction + 1]]:
            if (turned := (*start, int(dart))) not in allowed:
                yield turned
