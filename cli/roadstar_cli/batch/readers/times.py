"""A column of times, in seconds since 1970. One without a zone is read as UTC, which the reader's basis tells."""

import re
import warnings
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from roadstar.api.traces import MAX_SECONDS
from roadstar.core.arrays import Array
from roadstar.core.units import SECONDS_PER_DAY
from roadstar_cli.batch.errors import BatchError

_NUMBER = re.compile(r"(?!(19|20)\d{12}$)[-+]?\d+([.,]\d*)?(E[-+]?\d+)?", re.IGNORECASE)  # not 20260701083015
_SHORT_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2\d{2,4}")
CLOCK = re.compile(r"\d\d?:\d\d")
_MINUTES_ONLY = re.compile(r"\d\d?:\d\d[.,]\d+")  # as a spreadsheet shows a time with fractions of a second
_ZONE = re.compile(r"\d:?\d\d(\.\d+)? ?([AP]M ?)?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?$)", re.IGNORECASE)
_DAY_IN_FORMAT = re.compile("%[djcxsF]")
_MONTHS = 12
_SPREADSHEET_DAYS = 20_000, 80_000  # from 1954 to 2119
_SPREADSHEET_DAYS_TO_1970 = 25_569
_EARLIEST_DATED_S = 315_532_800  # 1980, when the time of GPS began
_MAX_STEP_IN_DAYS = 0.01  # As seconds, that would be a hundred points in each.
FORMAT_ADVICE = "Say how to read it, as in --time-format '%d/%m/%Y %H:%M:%S'."


class Basis(Enum):
    """What a file's times count from."""

    UTC = auto()
    LOCAL = auto()
    UNDATED = auto()
    AMBIGUOUS = auto()  # The day or the month could come first.


@dataclass
class TimeReader:
    """For one file, a part at a time. It gives NaN for what is missing or cannot be read."""

    time_format: str | None = None
    basis: Basis | None = None  # as the first time shows it
    _is_day_first: bool | None = None
    _latest: list[float] = field(default_factory=list)  # the last time of day, if any
    _open_dates: set[str] = field(default_factory=set)  # Each could be read either way.

    def seconds(self, values: "pd.Series[Any]") -> Array:
        seconds = self._seconds(values)
        if self.basis is None and len(known := np.flatnonzero(~np.isnan(seconds))):
            self.basis = _basis_of(values.iloc[known[0]], seconds[known[0]])
        is_ambiguous = self._is_day_first is None and any(map(_depends_on_order, self._open_dates))
        if is_ambiguous or self.basis is Basis.AMBIGUOUS:
            self.basis = Basis.AMBIGUOUS if is_ambiguous else Basis.LOCAL
        return seconds

    def _seconds(self, values: "pd.Series[Any]") -> Array:
        if pd.api.types.is_datetime64_any_dtype(values):
            return _since_1970(pd.to_datetime(values, utc=True))
        if pd.api.types.is_numeric_dtype(values) and not self.time_format:
            return _from_numbers(values.to_numpy(float, na_value=np.nan))
        texts = values.astype("string").fillna("")
        if self.time_format:
            seconds = _parsed(texts, self.time_format)
            return seconds if _DAY_IN_FORMAT.search(self.time_format) else self._across_midnight(seconds)
        first = next((text for text in texts if any(map(str.isdigit, text))), "")
        if _MINUTES_ONLY.fullmatch(first):
            raise BatchError(f"the time {first!r} has lost its date and hour. Save it as yyyy-mm-dd hh:mm:ss.")
        if CLOCK.match(first):
            return self._across_midnight(_parsed("1970-01-01 " + texts.replace("", None), "mixed"))
        if _NUMBER.fullmatch(first):
            return self._seconds(pd.to_numeric(texts.str.replace(",", "."), errors="coerce"))

        seconds = _parsed(texts, "ISO8601")
        others = texts[np.isnan(seconds) & texts.str.contains(r"\d:\d|\d{14}")]
        if len(others):
            seconds[texts.index.get_indexer(others.index)] = self._from_other_texts(others)
        return seconds

    def _across_midnight(self, seconds: Array) -> Array:
        """Times of day have no date, so each is taken to lie within half a day of the row before."""
        is_known = ~np.isnan(seconds)
        unwrapped = np.unwrap([*self._latest, *seconds[is_known]], period=SECONDS_PER_DAY)
        seconds[is_known] = unwrapped[len(self._latest) :]
        self._latest = unwrapped[-1:].tolist()
        return seconds

    def _from_other_texts(self, texts: "pd.Series[str]") -> Array:
        is_day_first = self._settle_order(texts) if _SHORT_DATE.match(texts.iloc[0]) else False
        with warnings.catch_warnings(action="ignore"):
            usual_format = guess_datetime_format(texts.iloc[0], dayfirst=is_day_first)
        seconds = _parsed(texts, usual_format or "mixed", is_day_first=is_day_first)
        unread = np.isnan(seconds)
        seconds[unread] = _parsed(texts[unread], "mixed", is_day_first=is_day_first)
        return seconds

    def _settle_order(self, texts: "pd.Series[str]") -> bool:
        """Of day and month. Within a single date it makes no difference, and until it is known the day comes first."""
        dates = [date for text in texts.str.split().str[0].unique() if (date := _SHORT_DATE.match(text))]
        if self._is_day_first is None:
            if any(date[2] == "." or int(date[1]) > _MONTHS for date in dates):
                self._is_day_first = True
            elif any(int(date[3]) > _MONTHS for date in dates) and not self._open_dates:
                self._is_day_first = False
            else:
                self._open_dates.update(date[0] for date in dates)
        if self._is_day_first is None and len(self._open_dates) > 1:
            raise BatchError(f"in {min(self._open_dates)!r}, the day or the month could come first. {FORMAT_ADVICE}")
        return self._is_day_first is not False


def _basis_of(value: object, seconds: float) -> Basis:
    if seconds < _EARLIEST_DATED_S:
        return Basis.UNDATED
    text = str(value).strip()
    is_since_1970 = _NUMBER.fullmatch(text) and float(text.replace(",", ".")) > _SPREADSHEET_DAYS[1]
    return Basis.UTC if is_since_1970 or _ZONE.search(text) else Basis.LOCAL


def _depends_on_order(date: str) -> bool:
    first, second, _ = map(int, re.split("[-/.]", date))
    return first != second


def _parsed(texts: "pd.Series[str]", time_format: str, *, is_day_first: bool = False) -> Array:
    try:
        moments = pd.to_datetime(texts, format=time_format, dayfirst=is_day_first, utc=True, errors="coerce")
    except (ValueError, re.error) as error:
        raise BatchError(f"--time-format: {error}") from None
    return _since_1970(moments)


def _since_1970(moments: "pd.Series[Any]") -> Array:
    naive = moments.dt.tz_localize(None).to_numpy("datetime64[ms]")
    seconds: Array = (naive - np.datetime64(0, "ms")) / np.timedelta64(1, "s")
    return seconds


def _from_numbers(numbers: Array) -> Array:
    """Their size tells seconds from their thousandths, and from a spreadsheet's days."""
    seconds = np.where(np.isfinite(numbers), numbers, np.nan)
    while (are_finer := np.abs(seconds) >= MAX_SECONDS).any():
        seconds[are_finer] /= 1000
    known = np.unique(seconds[~np.isnan(seconds)])
    first_day, last_day = _SPREADSHEET_DAYS
    could_be_days = len(known) > 1 and first_day < known[0] < known[-1] < last_day
    are_days = could_be_days and np.median(np.diff(known)) < _MAX_STEP_IN_DAYS
    return (seconds - _SPREADSHEET_DAYS_TO_1970) * SECONDS_PER_DAY if are_days else seconds
