"""Laying out the ways that some profile uses as the roads that all profiles share."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, distinct, frozen, offsets, owners, spans
from roadstar.core.sphere import metres_between
from roadstar.core.threads import in_pieces
from roadstar.core.units import CM_PER_METRE, DEGREE
from roadstar.graph.heights import Elevation
from roadstar.graph.roads import Points, Roads, Texts, Ways
from roadstar.graph.signs import Signs
from roadstar.spatial.curve import curve_order
from roadstar_preprocessing.network.signs import LaidWays, collect_signs
from roadstar_preprocessing.profiles.access import SIDES
from roadstar_preprocessing.profiles.speeds import speed_limit
from roadstar_preprocessing.profiles.ways import road_class
from roadstar_preprocessing.readers.extract import NOWHERE, Extract, OwnSpeeds, Tags

_SEAM_TOLERANCE = 50  # About half a metre.


class Layout(NamedTuple):
    """The roads, with what only a build needs to know of them."""

    roads: Roads
    signs: Signs
    point_node: Array  # equal where ways meet
    point_tags: Array
    way_tags: Array
    way_is_clipped: Array
    way_keeps_other_side: Array  # than most of the map's traffic
    own_speeds: OwnSpeeds | None
    elevation: Elevation | None = None


def lay_out_roads(extract: Extract, tag_set_is_used: Array, way_keeps_other_side: Array) -> Layout | None:
    """None if no usable way has two nodes in the map."""
    node_way = owners(extract.way_first_node)
    nodes = _join_across_antimeridian(extract.node_location)[extract.way_nodes]
    is_used = tag_set_is_used[extract.way_tags]
    is_missing = extract.node_location[extract.way_nodes, 0] == NOWHERE
    is_clipped = np.bincount(node_way[is_missing], minlength=len(is_used)) > 0
    extract.dropped["ways cut where nodes are missing"] += int((is_clipped & is_used).sum())

    # A run is an unbroken part of a way. Nothing joins the two sides of a gap.
    continues = np.append(False, (node_way[1:] == node_way[:-1]) & ~is_missing[:-1])[: len(nodes)]
    repeats = continues & (nodes == np.roll(nodes, 1))
    kept = np.flatnonzero(is_used[node_way] & ~is_missing & ~repeats)
    starts = np.flatnonzero(~continues[kept])
    stops = np.append(starts[1:], len(kept))[: len(starts)]
    starts, stops = starts[stops - starts > 1], stops[stops - starts > 1]
    extract.dropped["ways with fewer than two nodes"] += int(is_used.sum()) - len(distinct(node_way[kept[starts]]))
    if not len(starts):
        return None

    order = curve_order(extract.node_location[nodes[kept[(starts + stops) // 2]]])
    starts, stops = starts[order], stops[order]
    way = node_way[kept[starts]]
    first_point = offsets(stops - starts)
    mention = kept[spans(starts, stops)]
    own_node = extract.way_nodes[mention]
    location = extract.node_location[own_node]
    points = Points(location, _offsets_along(location, first_point), extract.node_id[own_node])
    point_tags = extract.node_tags[own_node]
    ways, labels = _describe_ways(extract, way, first_point)
    signs, sign_texts = collect_signs(extract, LaidWays(way, first_point, point_tags), first_text=len(labels))
    return Layout(
        roads=frozen(Roads(points, ways, Texts.of(labels + sign_texts))),
        signs=signs,
        point_node=nodes[mention],
        point_tags=point_tags,
        way_tags=extract.way_tags[way],
        way_is_clipped=is_clipped[way],
        way_keeps_other_side=way_keeps_other_side[way],
        own_speeds=extract.own_speeds and extract.own_speeds._replace(values=extract.own_speeds.values[way]),
    )


def _join_across_antimeridian(location: Array) -> Array:
    """For each node, the one that stands for it. No way can cross 180 degrees, so mappers end one on each side."""
    representative = np.arange(len(location), dtype=np.uint32)
    seam = np.flatnonzero(np.abs(np.abs(location[:, 0]) - 180 * DEGREE) <= _SEAM_TOLERANCE)
    seam = seam[np.argsort(location[seam, 1])]
    lon, lat = location[seam].T
    meets = (np.diff(lat) <= _SEAM_TOLERANCE) & (np.sign(lon[1:]) != np.sign(lon[:-1]))
    for earlier, later in zip(seam[:-1][meets], seam[1:][meets], strict=True):
        representative[later] = representative[earlier]
    return representative


def _offsets_along(location: Array, first_point: Array) -> Array:
    lengths = in_pieces(_lengths_between, location[:-1], location[1:])
    running = np.append(0, np.cumsum(lengths, dtype=np.int64))
    offset: Array = running - np.repeat(running[first_point[:-1]], np.diff(first_point))
    return offset.astype(np.int32)


def _lengths_between(starts: Array, ends: Array) -> Array:
    """Rounding up keeps every edge at least as long as the great circle between its ends."""
    lengths: Array = np.maximum(1, np.ceil(metres_between(*starts.T, *ends.T) * CM_PER_METRE))
    return lengths.astype(np.int32)


def _describe_ways(extract: Extract, way: Array, first_point: Array) -> tuple[Ways, list[str]]:
    variants = [extract.variants(tag_set) for tag_set in range(len(extract.tag_sets))]
    classes = np.array([max(map(road_class, each)) for each in variants], np.uint8)  # The most minor.
    limits = np.array([[_lowest_speed_limit(each, side) for side in SIDES] for each in variants])
    used_labels, labels = np.unique(np.append(0, extract.way_labels[way]), return_inverse=True)
    name, ref = labels[1:].astype(np.uint32).reshape(len(way), -1).T
    ids, tags = extract.way_id[way], extract.way_tags[way]
    by_id = np.argsort(ids, kind="stable").astype(np.uint32)
    ways = Ways(
        id=ids,
        first_point=first_point,
        road_class=classes[tags],
        speed_limit=limits[tags].astype(np.float32),
        name=name,
        ref=ref,
        sorted_id=ids[by_id],
        sorted_way=by_id,
    )
    return ways, [extract.labels[label] for label in used_labels.tolist()]


def _lowest_speed_limit(variants: list[Tags], side: str) -> float:
    return min(filter(None, (speed_limit(tags, ["maxspeed"], side) for tags in variants)), default=0)
