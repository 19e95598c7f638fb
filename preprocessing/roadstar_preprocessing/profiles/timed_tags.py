"""Tags whose meaning depends on the clock, and the tags without any times that they amount to at some moment."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from roadstar_preprocessing.profiles.clauses import CONDITIONAL, Clause, split_clauses
from roadstar_preprocessing.profiles.conditions import AND, HOLDS
from roadstar_preprocessing.profiles.hours import read_hours
from roadstar_preprocessing.profiles.timetables import Timetable
from roadstar_preprocessing.readers.extract import Tags

MAX_SCHEDULES = 6  # of one way, node or restriction, which then has 64 variants
TOO_MANY_SCHEDULES = f"more than {MAX_SCHEDULES} different times, so none is enforced"


class TimedClause(NamedTuple):
    """It holds if all of its schedules do, and the rest of its condition."""

    schedules: tuple[str, ...]
    rest: Clause


class TimedTags:
    def __init__(self, tags: Tags, matters: Callable[[str], bool], timetables: list[Timetable]) -> None:
        """`matters` tells the keys whose conditional values do."""
        self._tags = tags
        self._timetables = timetables
        self._clauses = {
            key: list(map(with_times_apart, split_clauses(value)))
            for key, value in tags.items()
            if key.endswith(CONDITIONAL) and matters(key.removesuffix(CONDITIONAL))
        }
        named = [hours for clauses in self._clauses.values() for clause in clauses for hours in clause.schedules]
        self.schedules = tuple(dict.fromkeys([*named, *(timetable.hours for timetable in timetables)]))

    def when(self, holding: set[str]) -> Tags:
        tags = dict(self._tags)
        for key, clauses in self._clauses.items():
            in_force = (clause.rest for clause in clauses if holding.issuperset(clause.schedules))
            tags[key] = "; ".join(f"{value} @ ({condition})" for value, condition in in_force)
        for hours, lifted, added in self._timetables:
            if hours not in holding:
                tags = {key: value for key, value in tags.items() if key not in lifted} | dict(added)
        return tags


def choices_of(schedules: Sequence[str]) -> Iterator[set[str]]:
    """Those that hold in each of a rule's variants."""
    for choice in range(2 ** len(schedules)):
        yield {hours for bit, hours in enumerate(schedules) if choice >> bit & 1}


def with_times_apart(clause: Clause) -> TimedClause:
    terms = [re.sub(r"^[\s(]+|[\s)]+$", "", term) for term in AND.split(clause.condition)]
    hours = list(map(read_hours, terms))
    if not any(hours):
        return TimedClause((), clause)
    others = [term for term, reading in zip(terms, hours, strict=True) if reading is None]
    return TimedClause(tuple(filter(None, hours)), Clause(clause.value, " AND ".join([HOLDS, *others])))
