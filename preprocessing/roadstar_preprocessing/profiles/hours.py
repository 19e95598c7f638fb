"""Times in the opening-hours syntax. A library reads it; this mends the slips that mappers often make in it."""

import re
from collections.abc import Callable
from functools import lru_cache

_MAX_LENGTH = 255  # of any value in OpenStreetMap
_DAYS = {
    "Mo": "monday mon lu",
    "Tu": "tuesday tues tue",
    "We": "wednesday wed mi",
    "Th": "thursday thurs thur thu",
    "Fr": "friday fri",
    "Sa": "saturday sat",
    "Su": "sunday sun so",
}
_MONTHS = {
    "Jan": "january",
    "Feb": "february",
    "Mar": "march",
    "Apr": "april",
    "May": "mai",
    "Jun": "june",
    "Jul": "july",
    "Aug": "august",
    "Sep": "september sept",
    "Oct": "october okt",
    "Nov": "november",
    "Dec": "december dez",
}
_SUN_EVENTS = ("dawn", "sunrise", "sunset", "dusk")
_WORDS = {"-": "to"} | dict.fromkeys(["PH", "SH", "off", *_SUN_EVENTS], "")
_SPELLINGS = {
    spelling: word
    for word, others in (_DAYS | _MONTHS | _WORDS).items()
    for spelling in (word.lower(), *others.split())
}
_DAY = f"(?:{'|'.join(_DAYS)}|PH|SH)"
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_TIME = r"\d\d?:\d\d"
_REPAIRS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"[\u2010-\u2015]", "-"),
    (r"\s*-\s*", "-"),
    (r"\s+", " "),
    (r" ?([;,]) ?", r"\1"),
    (r"\b(\d{4})-(\d\d)-(\d\d)\b", lambda date: f"{date[1]} {[*_MONTHS][(int(date[2]) - 1) % 12]} {date[3]}"),
    (r"(?<=\d)(?:st|nd|rd|th)\b", ""),
    (rf"({_DAY}|{_MONTH})(?::? ?(?=\d)|;(?={_TIME}))", r"\1 "),
    (rf"({_MONTH} \d\d?) (20\d\d)(?=$|-{_MONTH})", r"\2 \1"),
    (rf"((?:{_DAY}[-,])+)([PS]H),(?={_DAY})", r"\2,\1"),  # A holiday may not stand between weekdays.
    (rf"(?<![^-,;])(\d\d?)\.? ?({_MONTH})(?: (\d{{4}}))?(?! \d\d?\b(?!:))", r"\3 \2 \1"),  # 1 Jun 2027
    (r"\s*-\s*", "-"),
    (r"(?i)\b(0?[1-9]|1[0-2])(:\d\d)? ?([ap])m\b", lambda time: _in_24_hours(*time.groups(":00"))),
    (r"\b24 ?h\b", "00:00-24:00"),
    (r"\b(\d\d?)[.h](\d\d)-(\d\d?)[.h](\d\d)\b", r"\1:\2-\3:\4"),
    (r"\b([01]\d)([0-5][05])-([0-2]\d)([0-5][05])\b", r"\1:\2-\3:\4"),  # No such year is meant.
    (rf"(?:^|(?<={_DAY} ))\d\d?-\d\d?(,\d\d?-\d\d?)*h?(?=$|[;,])", lambda hours: _with_minutes(hours[0])),
    (r"\b(\d:\d\d)", r"0\1"),
    # Read strictly, a rule with nothing but times would undo all before it, and so would one for the same days.
    (rf"({_TIME});(?={_TIME}-[^ ;]*(?:$|;))", r"\1,"),
    (rf"(?<![^;])([^;:]+ )[^ ;]*{_TIME}(?:;\1\d[^ ;]*)+", lambda rules: rules[0].replace(f";{rules[1]}", ",")),
    (rf"({_TIME}|off),(?={_DAY}|{_MONTH})", r"\1, "),
]


@lru_cache(4096)
def read_hours(text: str) -> str | None:
    """As the library takes it. None unless the text names times, and nothing else."""
    from opening_hours import validate

    # A comment leaves the state unknown, and the library takes a bare `off` or `open` for all time.
    if len(text) > _MAX_LENGTH or '"' in text or not text.isprintable():
        return None
    text = re.sub(r"[^\W\d_]+", lambda word: _SPELLINGS.get(word[0].lower(), word[0]), text.strip(" ;,"))
    for slip, mended in _REPAIRS:
        text = re.sub(slip, mended, text).strip()
    names_times = re.search(rf"\d|{_DAY}|{_MONTH}|easter", text) or follows_the_sun(text)
    return text if names_times and validate(text) else None


def follows_the_sun(hours: str) -> bool:
    return any(event in hours for event in _SUN_EVENTS)


def _with_minutes(hours: str) -> str:
    return re.sub(r"(\d+)h?", r"\1:00", hours)


def _in_24_hours(hour: str, minutes: str, half: str) -> str:
    return f"{int(hour) % 12 + 12 * (half.lower() == 'p'):02}{minutes}"
