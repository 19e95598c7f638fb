"""The moments that requests name."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import PlainValidator

_YEARS = range(1970, 3000)
_OFFSET_WITHOUT_PLUS = re.compile(r"(?<=\d:\d\d)((?:\.\d+)?) (?=\d\d(:?\d\d)?$)")  # In a URL, a plus means a space.
_DATE_WITH_OFFSET = re.compile(r"\d{4}-\d\d-\d\d[-+]")  # Python would take the offset for a time.


def _read(value: Any) -> datetime | Literal["now"]:
    """`now` stays a word, since a query may be answered many times."""
    if isinstance(value, str) and value.strip().lower() == "now":
        return "now"
    is_text = isinstance(value, str | date | np.datetime64) and not isinstance(value, datetime)
    if is_text and not _DATE_WITH_OFFSET.match(str(value).strip()):
        with suppress(ValueError):
            value = datetime.fromisoformat(_OFFSET_WITHOUT_PLUS.sub(r"\1+", str(value).strip().upper()))
    if not isinstance(value, datetime):
        raise ValueError("give `now`, or a date and a time in ISO 8601, such as 2027-03-01T08:30 or 2027-03-01T07:30Z")
    if value.year not in _YEARS:
        raise ValueError(f"give a year from {_YEARS[0]} to {_YEARS[-1]}")
    return value


Moment = Annotated[datetime | Literal["now"], PlainValidator(_read, json_schema_input_type=str)]
