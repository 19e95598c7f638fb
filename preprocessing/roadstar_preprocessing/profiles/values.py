"""Reading the quantities in OpenStreetMap tags. Each parser gives None for what it cannot read."""

import math
import re
from functools import lru_cache

from roadstar.core.units import KM_PER_MILE

_KMH_PER_UNIT = {"": 1.0, "km/h": 1.0, "kmh": 1.0, "kph": 1.0, "mph": KM_PER_MILE, "knots": 1.852}
_METRES_PER_UNIT = {"": 1.0, "m": 1.0, "metres": 1.0, "meters": 1.0, "cm": 0.01, "ft": 0.3048, "feet": 0.3048}
_TONNES_PER_UNIT = {"": 1.0, "t": 1.0, "tonnes": 1.0, "kg": 0.001, "st": 0.90718, "lt": 1.01605, "lbs": 0.00045359}
_TONNES_PER_UNIT |= {"tonne": 1.0, "lb": _TONNES_PER_UNIT["lbs"]}
_WALKING_KMH = 6.0

_SMALL_UNITS = ("kg", "lbs", "lb")  # Only these are counted in thousands.
_MIN_UNMARKED_KG = 1000  # No road bears so many tonnes.
_MPH = _KMH_PER_UNIT["mph"]
# Limits that the law implies, as in `RO:urban`: a typical value, then the countries that differ from it.
_IMPLIED_KMH: dict[str, tuple[float, dict[str, float]]] = {
    "urban": (50, {"ru": 60, "by": 60, "be-bru": 30, "gb": 30 * _MPH}),
    "rural": (
        90,
        {"de": 100, "at": 100, "be-vlg": 70, "se": 70} | dict.fromkeys(["fr", "ch", "nl", "dk", "no", "fi"], 80),
    ),
    "trunk": (100, {"it": 110, "cz": 110, "hu": 110}),
    "motorway": (
        130,
        {"de": math.inf, "pl": 140, "ru": 110, "gb": 70 * _MPH} | dict.fromkeys(["ch", "be", "es", "pt"], 120),
    ),
    "living_street": (20, {"de": _WALKING_KMH, "at": _WALKING_KMH, "nl": 15}),
    "bicycle_road": (30, {}),
    "nsl_single": (60 * _MPH, {}),
    "nsl_dual": (70 * _MPH, {}),
    "nsl_restricted": (30 * _MPH, {}),
}
_QUANTITY = re.compile(r"(\d{1,6}(?:[.,]\d{1,6})?)\s*([a-z/]*)")
_FEET_AND_INCHES = re.compile(
    r"""(\d{1,3})\s*(?:'|\u2032|\u2019|ft)\s*(?:(\d{1,2}(?:\.\d+)?)\s*(?:"|''|\u2033|\u201d|in)?)?"""
)
_INCLINE = re.compile(r"([+-]?\d{1,2}(?:[.,]\d{1,6})?)\s*([%°]?)")
_ZONE = re.compile(r"([a-z-]+):(?:zone:?)?(\d{1,3})")
_CLOCK = re.compile(r"(\d{1,4}):(\d\d?)(?::(\d\d?))?")
_ISO_DURATION = re.compile(r"p(?:(\d{1,3})d)?(?:t(?:([\d.]{1,6})h)?(?:([\d.]{1,6})m)?(?:([\d.]{1,6})s)?)?")


def split_list(value: str) -> list[str]:
    return [item.strip() for item in re.split("[;|]", value.lower()) if item.strip()]


@lru_cache(1024)
def speed_limit_kmh(value: str) -> float | None:
    """The lowest of the listed limits; infinite for `none`."""
    return min(filter(None, map(_one_speed_limit, split_list(value))), default=None)


def size_m(value: str) -> float | None:
    return min(filter(None, map(_one_size, split_list(value))), default=None)


def weight_t(value: str) -> float | None:
    return min(filter(None, map(_one_weight, split_list(value))), default=None)


def incline_percent(value: str) -> float | None:
    """Upwards along the way. `up` and `down` do not say how steep it is."""
    match = _INCLINE.fullmatch(value.strip())
    if not match:
        return None
    number = float(match[1].replace(",", "."))
    return 100 * math.tan(math.radians(number)) if match[2] == "°" else number


def duration_s(value: str) -> float | None:
    """Minutes, `hh:mm`, `hh:mm:ss` or ISO 8601."""
    value = value.strip().lower()
    if clock := _CLOCK.fullmatch(value):
        return int(clock[1]) * 3600 + int(clock[2]) * 60 + int(clock[3] or 0) or None
    if (period := _ISO_DURATION.fullmatch(value)) and all(_QUANTITY.fullmatch(part) for part in period.groups("0")):
        days, hours, minutes, seconds = map(float, period.groups("0"))
        return ((days * 24 + hours) * 60 + minutes) * 60 + seconds or None
    return _quantity(value, {"": 60, "min": 60, "h": 3600})


def _one_speed_limit(value: str) -> float | None:
    if value in ("none", "walk"):
        return math.inf if value == "none" else _WALKING_KMH
    if zone := _ZONE.fullmatch(value):
        return int(zone[2]) * (_MPH if zone[1] in ("gb", "uk", "us") else 1)
    country, _, context = value.partition(":")
    if context in _IMPLIED_KMH:
        typical, exceptions = _IMPLIED_KMH[context]
        return exceptions.get("gb" if country == "uk" else country, typical)
    return _quantity(value, _KMH_PER_UNIT)


def _one_size(value: str) -> float | None:
    if imperial := _FEET_AND_INCHES.fullmatch(value):
        return (int(imperial[1]) + float(imperial[2] or 0) / 12) * _METRES_PER_UNIT["ft"]
    return _quantity(value, _METRES_PER_UNIT)


def _one_weight(value: str) -> float | None:
    lacks_kg = value.isdecimal() and float(value) >= _MIN_UNMARKED_KG
    return _quantity(value + "kg" * lacks_kg, _TONNES_PER_UNIT)


def _quantity(value: str, units: dict[str, float]) -> float | None:
    match = _QUANTITY.fullmatch(value)
    if not match or match[2] not in units:
        return None
    number, unit = match[1].replace(",", "."), match[2]
    # Either mark is decimal in "3,500" tonnes, and parts the thousands of "3,500 kg".
    if unit in _SMALL_UNITS and re.search(r"\.\d{3}$", number):
        number = number.replace(".", "")
    return float(number) * units[unit] or None
