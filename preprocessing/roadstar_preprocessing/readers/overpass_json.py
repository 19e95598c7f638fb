"""The JSON that the Overpass API and the OpenStreetMap API answer with."""

import json
from pathlib import Path
from typing import IO, Any

import numpy as np

from roadstar.core.errors import MapError
from roadstar_preprocessing.readers.extract import PLACED_NODE, ExtractBuilder, Member, Tags, is_road


def read_overpass_json(path: Path, file: IO[bytes], builder: ExtractBuilder) -> None:
    try:
        document = json.load(file)
    except ValueError as error:
        raise MapError(f"{path} is truncated or damaged JSON ({error}). Download it again.") from error
    if not isinstance(document, dict) or not isinstance(document.get("elements"), list):
        raise MapError(
            f"{path} is JSON, but not Overpass JSON: it has no `elements`. "
            "GeoJSON will not do, as it does not say which roads meet."
        )
    refuse_failed_query(path, str(document.get("remark", "")))
    try:
        _add_elements(document["elements"], builder)
    except (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        raise MapError(f"{path} has an element that is not Overpass JSON ({error!r}).") from error


def refuse_failed_query(path: Path, remark: str) -> None:
    """Overpass reports a timeout with status 200, after whatever it had found so far."""
    if "error" in remark:
        raise MapError(f"{path} is incomplete: Overpass said {' '.join(remark.split())!r}. Run the query again.")


def _add_elements(elements: list[dict[str, Any]], builder: ExtractBuilder) -> None:
    merged: dict[tuple[str, int], dict[str, Any]] = {}
    for element in elements:  # An object may appear twice, with tags once and with geometry once.
        merged.setdefault((element["type"], element["id"]), {}).update(element)

    placed: list[tuple[int, float, float]] = []
    tagged: list[tuple[int, Tags]] = []
    for (kind, element_id), element in merged.items():
        tags = {key: str(value) for key, value in element.get("tags", {}).items()}
        if kind == "node":
            tagged.append((element_id, tags))
            if "lon" in element:
                placed.append((element_id, element["lon"], element["lat"]))
        elif kind == "relation":
            members = [Member(item["type"][0], item["ref"], item["role"]) for item in element.get("members", [])]
            builder.add_relation(tags, members)
        elif kind == "way" and is_road(tags):
            if "nodes" not in element:
                builder.dropped["ways without node ids (ask Overpass for `out body geom`)"] += 1
                continue
            builder.add_way(element_id, element["nodes"], builder.describe(tags))
            geometry = zip(element["nodes"], element.get("geometry", []), strict=False)
            placed += [(node_id, point["lon"], point["lat"]) for node_id, point in geometry if point]

    builder.locate_nodes(np.array(placed, PLACED_NODE))
    builder.tag_nodes([node_id for node_id, _ in tagged], lambda row: builder.describe(tagged[row][1]))
