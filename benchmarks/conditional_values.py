"""How many of a file's values of `*:conditional` tags, one a line, have conditions that a build understands."""

import argparse
import re
from collections import Counter
from pathlib import Path

from roadstar_preprocessing.profiles.clauses import split_clauses
from roadstar_preprocessing.profiles.conditions import read_condition
from roadstar_preprocessing.profiles.loading import load_profiles
from roadstar_preprocessing.profiles.timed_tags import with_times_apart

(TRUCK,) = load_profiles("truck")
WEATHER = re.compile(r"\b(wet|snow|rain|ice|winter|summer|season|flood|dry)", re.IGNORECASE)


def verdict(value: str) -> str:
    clauses = [with_times_apart(clause).rest for clause in split_clauses(value)]
    unread = [clause.condition for clause in clauses if read_condition(TRUCK, clause.condition) is None]
    if not clauses:
        return "has no condition"
    if not unread:
        return "understood"
    return "weather or a season" if any(map(WEATHER.search, unread)) else "not understood"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("values", type=Path)
    values = parser.parse_args().values.read_text(encoding="utf-8").splitlines()
    for name, count in Counter(map(verdict, values)).most_common():
        print(f"{count:>6,} of {len(values):,}  {name}")


if __name__ == "__main__":
    main()
