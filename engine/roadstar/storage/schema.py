"""Which file holds which array, in each version of the graph format.

A released version never changes its files. When a field is renamed in the source, only its key here follows.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roadstar.cch.structure import HALVES, SHORTCUT_ARC, EliminationTree, Topology, in_consecutive_runs
from roadstar.graph.heights import ELEVATION_LAYER, Elevation
from roadstar.graph.metric import Costs
from roadstar.graph.network import Edges, LocalLimits, Network, Penalties, SizeLimits, Turns, Vertices
from roadstar.graph.roads import Points, Roads, Texts, Ways
from roadstar.graph.signs import LANE, MARK, SIGN, Signs, signs_of_destinations
from roadstar.spatial.rtree import RTree
from roadstar.storage.parts import File, Folder
from roadstar.storage.version_1 import WIDE_HALVES
from roadstar.timing.rules import CLOCK_RULES_LAYER, ENTRY, ClockRules, Ruled, Rules, Variants
from roadstar.timing.schedules import Schedules
from roadstar.timing.typical import PART, TYPICAL_SPEEDS_LAYER, TypicalSpeeds
from roadstar.timing.zones import TIME_ZONES_LAYER, TimeZones


class GraphSchema(NamedTuple):
    """The parts of a build's folder. Their names leave `{profile}` and `{metric}` blank."""

    roads: Folder
    signs: Folder
    network: Folder
    rtree: Folder
    topology: Folder
    costs: Folder
    shortcuts: Folder
    landmarks: File
    time_zones: Folder
    clock_rules: Folder
    typical_speeds: Folder
    elevation: Folder


_POINTS_1 = {
    "location": File("location", np.int32, ndim=2),
    "offset": File("offset", np.int32),
    "node_id": File("node_id", np.int64),
}
_WAYS_1 = {
    "id": File("id", np.int64),
    "first_point": File("first_point", np.uint32),
    "road_class": File("road_class", np.uint8),
    "speed_limit": File("speed_limit", np.float32, ndim=2),
    "name": File("name", np.uint32),
    "ref": File("ref", np.uint32),
    "sorted_id": File("sorted_id", np.int64),
    "sorted_way": File("sorted_way", np.uint32),
}
_TEXTS_1 = {
    "first_byte": File("first_byte", np.uint32),
    "utf8": File("utf8", np.uint8),
}
_ROADS_1 = {
    "points": Folder("points", Points, _POINTS_1),
    "ways": Folder("ways", Ways, _WAYS_1),
    "texts": Folder("texts", Texts, _TEXTS_1),
}

_SIGNS_1 = {"destination": File("destination", np.uint32)}

_EDGES_1 = {
    "way": File("way", np.uint32),
    "flags": File("flags", np.uint16),
    "component": File("component", np.uint32),
    "isolation": File("isolation", np.uint16),
    "dart_point": File("dart_point", np.uint32),
    "dart_junction": File("dart_junction", np.uint32),
    "dart_bearing": File("dart_bearing", np.int16),
    "dart_first_vertex": File("dart_first_vertex", np.uint32),
    "junction_first_dart": File("junction_first_dart", np.uint32),
    "junction_dart": File("junction_dart", np.uint32),
}
_VERTICES_1 = {
    "dart": File("dart", np.uint32),
    "length": File("length", np.int32),
    "duration": File("duration", np.int32),
    "preference": File("preference", np.float32),
}
_TURNS_1 = {
    "first_out": File("first_out", np.uint32),
    "head": File("head", np.uint32),
    "duration": File("duration", np.int32),
    "first_in": File("first_in", np.uint32),
    "in_tail": File("in_tail", np.uint32),
    "in_arc": File("in_arc", np.uint32),
}
_PENALTIES_1 = {
    "arc": File("arc", np.uint32),
    "time": File("time", np.int32),
    "distance": File("distance", np.int32),
}
_SIZE_LIMITS_1 = {
    "vertex": File("vertex", np.uint32),
    "vertex_limit": File("vertex_limit", np.int32, ndim=2),
    "arc": File("arc", np.uint32),
    "arc_limit": File("arc_limit", np.int32, ndim=2),
}
_NETWORK_1 = {
    "edges": Folder("edges", Edges, _EDGES_1),
    "vertices": Folder("vertices", Vertices, _VERTICES_1),
    "turns": Folder("turns", Turns, _TURNS_1),
    "penalties": Folder("penalties", Penalties, _PENALTIES_1),
    "size_limits": Folder("size_limits", SizeLimits, _SIZE_LIMITS_1),
}

_RTREE_1 = {
    "point": File("point", np.uint32),
    "edge": File("edge", np.uint32),
    "box": File("box", np.int32, ndim=2),
    "level_first_box": File("level_first_box", np.uint32),
}
_ELIMINATION_TREE_1 = {
    "rank": File("rank", np.uint32),
    "vertex": File("vertex", np.uint32),
    "parent": File("parent", np.int32),
}
# Version 1 also has `first_higher` and `higher` here, and `vertex_duration` with the costs. All can be derived.
_TOPOLOGY_1: dict[str, File | Folder] = {
    "tree": Folder("tree", EliminationTree, _ELIMINATION_TREE_1),
    "cells": File("cells", np.uint32, ndim=2),
}
_COSTS_1 = {
    "vertex_cost": File("vertex_cost", np.int32),
    "arc_cost": File("arc_cost", np.int32),
}
_SHORTCUTS_1 = {
    "first": File("first", np.uint32),
    "arcs": File("link", np.dtype([("head", np.uint32), ("cost", np.int32)]), record=SHORTCUT_ARC),
    "halves": File("halves", np.dtype([("first", np.int32), ("second", np.int32)]), record=WIDE_HALVES),
}

# These are layers, and no graph of version 1 lists any.
_TIME_ZONES_2: dict[str, File | Folder] = {
    "names": Folder("names", Texts, _TEXTS_1),
    "first_point": File("first_point", np.uint32),
    "run_zone": File("run_zone", np.uint16),
}
_SCHEDULES_2: dict[str, File | Folder] = {
    "hours": Folder("hours", Texts, _TEXTS_1),
    "zone": File("zone", np.uint16),
    "country": File("country", "S2"),
    "location": File("location", np.int32, ndim=2),
}
_VARIANTS_2 = {
    "limits": File("limits", np.int32, ndim=2),
    "local_limits": File("local_limits", np.int32, ndim=2),
    "is_restricted": File("is_restricted", np.bool_),
    "pace": File("pace", np.float32),
    "preference": File("preference", np.float32),
    "speed_limit": File("speed_limit", np.float32),
}
_RULES_2: dict[str, File | Folder] = {
    "first_schedule": File("first_schedule", np.uint32),
    "schedule": File("schedule", np.uint32),
    "first_variant": File("first_variant", np.uint32),
    "variants": Folder("variants", Variants, _VARIANTS_2),
}
_RULED_2 = {
    "item": File("item", np.uint32),
    "rule": File("rule", np.uint32),
}
_ENTRY_2 = [(name, np.uint32) for name in ("arc", "tail_rule", "head_rule", "node_rule")]
_ENTRY_FLAGS_2 = [("is_u_turn", np.uint16), ("is_usually_paid", np.uint16)]
_CLOCK_RULES_2: dict[str, File | Folder] = {
    "schedules": Folder("schedules", Schedules, _SCHEDULES_2),
    "rules": Folder("rules", Rules, _RULES_2),
    "vertices": Folder("vertices", Ruled, _RULED_2),
    "arcs": Folder("arcs", Ruled, _RULED_2),
    "entries": File("entries", np.dtype([*_ENTRY_2, *_ENTRY_FLAGS_2]), record=ENTRY),
    "penalty": File("penalty", np.int32),
    "component": File("component", np.uint32),
    "isolation": File("isolation", np.uint16),
}
_TYPICAL_SPEEDS_2 = {
    "first_part": File("first_part", np.uint32),
    "parts": File("parts", np.dtype([("stop", np.int32), ("pattern", np.uint32)]), record=PART),
    "speed": File("speed", np.uint16, ndim=2),
    "pattern_zone": File("pattern_zone", np.uint16),
    "hour_row": File("hour_row", np.uint8),
}

_VERSION_1 = GraphSchema(
    roads=Folder("base/roads", Roads, _ROADS_1),
    signs=Folder("base/roads/ways", signs_of_destinations, _SIGNS_1),
    network=Folder("base/networks/{profile}", Network, _NETWORK_1),
    rtree=Folder("indexes/{profile}/segments", RTree, _RTREE_1),
    topology=Folder("indexes/{profile}/topology", Topology, _TOPOLOGY_1),
    costs=Folder("indexes/{profile}/{metric}/costs", Costs, _COSTS_1),
    shortcuts=Folder("indexes/{profile}/{metric}/shortcuts", in_consecutive_runs, _SHORTCUTS_1, derived=("stop",)),
    landmarks=File("indexes/{profile}/{metric}/landmarks", np.uint16, ndim=2),
    time_zones=Folder("base/time_zones", TimeZones, _TIME_ZONES_2, TIME_ZONES_LAYER),
    clock_rules=Folder("base/clock_rules/{profile}", ClockRules, _CLOCK_RULES_2, CLOCK_RULES_LAYER),
    typical_speeds=Folder("base/typical_speeds/{profile}", TypicalSpeeds, _TYPICAL_SPEEDS_2, TYPICAL_SPEEDS_LAYER),
    elevation=Folder("base/elevation", Elevation, {"height": File("height", np.float32)}, ELEVATION_LAYER),
)

_LOCAL_LIMITS_2: dict[str, File | Folder] = {
    "limits": Folder("limits", SizeLimits, _SIZE_LIMITS_1),
    "penalty": File("penalty", np.int32),
}
_NETWORK_2: dict[str, File | Folder] = {
    **_NETWORK_1,
    "local_limits": Folder("local_limits", LocalLimits, _LOCAL_LIMITS_2, derived=("waived_arcs",)),
    "toll_arcs": File("toll_arcs", np.uint32),
}
_SHORTCUTS_2 = {
    **_SHORTCUTS_1,
    "halves": File("halves", np.dtype([("first", np.int32), ("offset", np.uint16)]), record=HALVES),
}
_SIGN_2 = ("destination", "destination_ref", "exit_number", "junction_name", "first_lane", "stop_lane", "feature")
_LANE_2 = ("arrows", "destination", "destination_ref")
_MARK_2 = ("point", "left_sign", "right_sign")
_SIGNS_2 = {
    "way_sign": File("way_sign", np.uint32, ndim=2),
    "signs": File("signs", np.dtype([(name, np.uint32) for name in _SIGN_2]), record=SIGN),
    "lanes": File("lanes", np.dtype([(name, np.uint32) for name in _LANE_2]), record=LANE),
    "way_first_mark": File("way_first_mark", np.uint32),
    "marks": File("marks", np.dtype([(name, np.uint32) for name in _MARK_2]), record=MARK),
}
_VERSION_2 = _VERSION_1._replace(
    signs=Folder("base/signs", Signs, _SIGNS_2),
    network=replace(_VERSION_1.network, fields=_NETWORK_2),
    shortcuts=replace(_VERSION_1.shortcuts, fields=_SHORTCUTS_2),
)

GRAPH_SCHEMAS = {1: _VERSION_1, 2: _VERSION_2}

# What a build writes.
FORMAT_VERSION = max(GRAPH_SCHEMAS)
SCHEMA = GRAPH_SCHEMAS[FORMAT_VERSION]
