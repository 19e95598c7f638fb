"""The JSON that the Overpass API and the OpenStreetMap API answer with."""

import json
from pathlib import Path
from typing import IO

from roadstar.core.errors import MapError
from roadstar_preprocessing.readers.elements import Element, read_elements, refuse_failed_query
from roadstar_preprocessing.readers.extract import Extract
from roadstar_preprocessing.readers.text import damaged, text_blocks


def read_overpass_json(path: Path, file: IO[bytes], keys: frozenset[str]) -> Extract:
    try:
        document = json.loads("".join(text_blocks(path, file)), strict=False)
    except json.JSONDecodeError as error:
        if not error.doc[error.pos :].strip() or not error.doc.rstrip().endswith(("}", "]")):
            raise damaged(path, "its JSON stops before the end") from error
        raise MapError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(document, dict) or not isinstance(document.get("elements"), list):
        raise MapError(
            f"{path} is JSON, but not Overpass JSON: it has no `elements`. "
            "GeoJSON will not do, as it does not say which roads meet."
        )
    refuse_failed_query(path, str(document.get("remark", "")))
    try:
        elements = _merged(document["elements"])
        return read_elements(path, lambda kinds: (each for each in elements if each["type"] in kinds), keys)
    except (KeyError, TypeError, AttributeError) as error:
        raise MapError(f"{path} has an element that is not Overpass JSON ({error!r}).") from error


def _merged(elements: list[Element]) -> list[Element]:
    """An object may appear twice, with tags once and with geometry once. Counts and areas are no objects."""
    merged: dict[tuple[str, int], Element] = {}
    for element in elements:
        if element["type"] in ("node", "way", "relation"):
            merged.setdefault((element["type"], element["id"]), {}).update(element)
    return list(merged.values())
