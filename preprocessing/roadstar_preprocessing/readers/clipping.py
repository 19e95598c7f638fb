"""Clipping an extract to a region. A way keeps its nodes inside, and those next to them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from roadstar.core.arrays import Array, distinct, offsets, owners
from roadstar.core.sphere import metres_between
from roadstar.core.units import DEGREE
from roadstar_preprocessing.readers.extract import Extract, Member, Multipolygon, Relation

if TYPE_CHECKING:
    from roadstar_preprocessing.readers.region import Region


def clipped(extract: Extract, region: "Region") -> Extract:
    """What a way loses is then missing from it, as at the edge of any extract."""
    lon, lat = (extract.node_location / DEGREE).T
    way = owners(extract.way_first_node)
    is_inside = region.holds(lon, lat)[extract.way_nodes]
    is_segment = way[1:] == way[:-1]
    is_kept = is_inside.copy()
    is_kept[1:] |= is_inside[:-1] & is_segment
    is_kept[:-1] |= is_inside[1:] & is_segment
    is_kept &= region.is_near(lon, lat)[extract.way_nodes]

    has_part = np.bincount(way[is_inside], minlength=len(extract.way_id)) > 0
    nowhere = len(extract.node_id) - 1  # The last node belongs to no way.
    way_nodes = np.where(is_kept, extract.way_nodes, nowhere)[has_part[way]]
    nodes = distinct(np.append(way_nodes, nowhere))
    ids_inside = {"w": extract.way_id[has_part], "n": extract.node_id[extract.way_nodes[is_inside]]}
    speeds = extract.own_speeds
    if speeds and speeds.attribute == "travel_time":
        speeds = speeds._replace(values=speeds.values * _shares_kept(extract, is_kept)[:, None])
    return extract._replace(
        way_id=extract.way_id[has_part],
        way_first_node=offsets(np.diff(extract.way_first_node)[has_part]),
        way_nodes=np.searchsorted(nodes, way_nodes).astype(np.uint32),
        way_tags=extract.way_tags[has_part],
        way_signs=extract.way_signs[has_part],
        way_labels=extract.way_labels[has_part],
        node_id=extract.node_id[nodes],
        node_location=extract.node_location[nodes],
        node_tags=extract.node_tags[nodes],
        restrictions=_about(extract.restrictions, ids_inside),
        multipolygons=_with_a_way_among(extract.multipolygons, ids_inside["w"]),
        notes=[*extract.notes, f"Clipped to a region within {region}."],
        own_speeds=speeds and speeds._replace(values=speeds.values[has_part]),
    )


def _about(restrictions: list[Relation], ids: dict[str, Array]) -> list[Relation]:
    """Those that turn at one of these nodes or ways. The others would each be reported as broken."""
    inside = {(kind, each) for kind in ids for each in ids[kind].tolist()}
    return [
        relation
        for relation in restrictions
        if any(member[:2] in inside for member in _members(relation, "via") or relation.members)
    ]


def _with_a_way_among(multipolygons: Sequence[Multipolygon], way_ids: Array) -> list[Multipolygon]:
    inside = set(np.intersect1d([way.id for each in multipolygons for way in each.members], way_ids).tolist())
    return [each for each in multipolygons if any(way.id in inside for way in each.members)]


def _members(relation: Relation, role: str) -> list[Member]:
    return [member for member in relation.members if member.role == role]


def _shares_kept(extract: Extract, is_kept: Array) -> Array:
    """Of each way's length."""
    way, locations = owners(extract.way_first_node), extract.node_location[extract.way_nodes] / DEGREE
    metres = metres_between(*locations[:-1].T, *locations[1:].T) * (way[1:] == way[:-1])
    kept, whole = (np.bincount(way[1:], each) for each in (metres * is_kept[1:] * is_kept[:-1], metres))
    return np.divide(kept, whole, out=np.ones(len(whole)), where=whole > 0)
