"""The hours of the week that a row of typical speeds names. Hour 0 starts on Monday at midnight."""

import re

from roadstar.core.units import HOURS_PER_DAY, HOURS_PER_WEEK

_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
SHORT_DAY_NAMES = tuple(name[:2].title() for name in _DAY_NAMES)
_DAY_GROUPS = {"": "mo-su", "weekday": "mo-fr", "weekdays": "mo-fr", "weekend": "sa-su", "weekends": "sa-su"}
_HOUR = r"(\d{1,3})(?:[.,]0+|:00(?::00)?)?"


def hours_named(day: str, hour: str, hour_of_week: str) -> frozenset[int]:
    """An empty cell stands for all. Raises ValueError, with what was expected."""
    day, hour, hour_of_week = (cell.replace("\N{EN DASH}", "-") for cell in (day, hour, hour_of_week))
    if hour_of_week:
        if day or hour:
            raise ValueError("either hour_of_week, or day and hour")
        return frozenset(_hours(hour_of_week, HOURS_PER_WEEK, "hour_of_week"))
    hours = _hours(hour, HOURS_PER_DAY, "hour") if hour else range(HOURS_PER_DAY)
    return frozenset((number * HOURS_PER_DAY + each) % HOURS_PER_WEEK for number in _days(day) for each in hours)


def _days(cell: str) -> list[int]:
    days = []
    for span in re.split("[,;]", _DAY_GROUPS.get(cell, cell)):
        first, _, last = span.partition("-")
        start, stop = _day(first), _day(last or first)
        days += [(start + step) % len(_DAY_NAMES) for step in range((stop - start) % len(_DAY_NAMES) + 1)]
    return days


def _day(word: str) -> int:
    word = word.strip()
    if word.isdigit():
        raise ValueError("a day's name, such as Mo, since programs number the days in different ways")
    for number, name in enumerate(_DAY_NAMES):
        if len(word) > 1 and name.startswith(word):
            return number
    raise ValueError("a day such as Mo, Monday or Mo-Fr")


def _hours(cell: str, period: int, column: str) -> range:
    """`7-9` is from 7:00 until 9:00, and `22-6` runs on into the next day."""
    found = re.fullmatch(rf"{_HOUR}(?: ?- ?{_HOUR})?", cell)
    if not found or int(found[1]) >= period or int(found[2] or 0) > period or found[1] == found[2]:
        raise ValueError(f"a whole {column} from 0 to {period - 1}, or a span such as 7-9")
    start, stop = int(found[1]), int(found[2] or int(found[1]) + 1)
    return range(start, stop if stop > start else stop + period)
