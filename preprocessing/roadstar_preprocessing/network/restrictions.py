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
from roadstar_preprocessing.profiles.values import split_list
from roadstar_preprocessing.readers.extract import Relation, Tags


class Bans(NamedTuple):
    sequences: set[Darts]
    demanded_u_turns: set[int]  # The darts after which `only_u_turn` holds.
    relations: int


def find_bans(relations: list[Relation], roads: Roads, graph: JunctionGraph, dropped: Counter[str]) -> Bans:
    if not graph.profile.turns.restriction_modes:
        return Bans(set(), set(), 0)
    finder = MemberFinder(relations, roads, graph)
    sequences: set[Darts] = set()
    u_turns: set[int] = set()
    applied = 0
    for relation in relations:
        try:
            if not (value := _binding_value(graph.profile, relation.tags, dropped)):
                continue
            kind, _, manoeuvre = value.partition("_")
            if kind not in ("no", "only") or manoeuvre not in MANOEUVRE_ANGLES:
                raise UnusableError("value not understood")
            paths = finder.paths(relation, manoeuvre)
        except UnusableError as reason:
            dropped[f"restrictions: {reason}"] += 1
            continue
        applied += 1
        if kind == "no":
            sequences.update(paths)
        else:
            sequences.update(_departures_from(paths, graph))
            u_turns.update(path[-2] for path in paths if path[-1] == path[-2] ^ 1)
    return Bans(sequences, u_turns, applied)


def _binding_value(profile: Profile, tags: Tags, dropped: Counter[str]) -> str | None:
    """The restriction that holds for the profile's modes and its own vehicle at all times, if any."""
    modes = profile.turns.restriction_modes
    _, _, only_for = tags["type"].partition(":")
    if only_for and only_for not in modes:
        return None
    is_exempt = any(mode in modes for mode in split_list(tags.get("except", "").replace(",", ";")))
    keys = [f"restriction:{mode}" for mode in modes] + ["restriction"] * (not is_exempt)
    for key in keys:
        if key + CONDITIONAL in tags:
            enforced = [holds_by_vehicle(profile, clause) for clause in split_clauses(tags[key + CONDITIONAL])]
            dropped[f"restrictions: conditional, {enforcement(enforced)}"] += 1
    in_force = for_own_vehicle(profile, tags, keys)
    value = next((in_force[key] for key in keys if key in in_force), None)
    if value is None and not any(key.startswith("restriction") for key in tags):
        raise UnusableError("value not understood")
    return None if value == "none" else value


def _departures_from(paths: list[Darts], graph: JunctionGraph) -> Iterator[Darts]:
    """Every way of starting along one of these paths and then leaving them all."""
    allowed = {path[:length] for path in paths for length in range(2, len(path) + 1)}
    for start in {prefix[:-1] for prefix in allowed}:
        junction = graph.dart_junction[start[-1] ^ 1]
        for dart in graph.junction_dart[graph.junction_first_dart[junction] : graph.junction_first_dart[junction + 1]]:
            if (turned := (*start, int(dart))) not in allowed:
                yield turned
