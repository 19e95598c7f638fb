"""Clipping an extract to a region. A segment is kept if either of its nodes lies inside."""

from typing import TYPE_CHECKING

import numpy as np

from roadstar.core.arrays import distinct, offsets, owners
from roadstar.core.units import DEGREE
from roadstar_preprocessing.readers.extract import Extract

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
    way_ids, speeds = set(extract.way_id[has_part].tolist()), extract.own_speeds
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
        restrictions=[
            relation
            for relation in extract.restrictions
            if any(member.kind == "w" and member.id in way_ids for member in relation.members)
        ],
        notes=[*extract.notes, f"Clipped to a region within {region}."],
        own_speeds=speeds and speeds._replace(values=speeds.values[has_part]),
    )
