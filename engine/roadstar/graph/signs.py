"""What the map says for directions alone: signposts, painted lanes, and things such as stairs and lifts."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, record_type

# Graphs store all of these values, so each keeps its own.
NO_FEATURE, CROSSING, STAIRS, STAIRS_UP, STAIRS_DOWN, ESCALATOR, LIFT, MINI_ROUNDABOUT = range(8)
# Bits of a lane's `arrows`. The first seven go from left to right.
SHARP_LEFT, LEFT, SLIGHT_LEFT, THROUGH, SLIGHT_RIGHT, RIGHT, SHARP_RIGHT, REVERSE = (1 << bit for bit in range(8))
MERGE_TO_LEFT, MERGE_TO_RIGHT = 1 << 8, 1 << 9
RESERVED = 1 << 10  # for buses, bicycles or car pools

NO_SIGN = 0
MAX_LANES = 16

# Texts are those of the roads. A list in one has semicolons between its items.
SIGN = record_type(
    destination=np.uint32,
    destination_ref=np.uint32,
    exit_number=np.uint32,
    junction_name=np.uint32,
    first_lane=np.uint32,
    stop_lane=np.uint32,
    feature=np.uint32,
)
LANE = record_type(arrows=np.uint32, destination=np.uint32, destination_ref=np.uint32)
# A point of a way that has signs of its own, one for those who leave to each side.
MARK = record_type(point=np.uint32, left_sign=np.uint32, right_sign=np.uint32)


class Signs(NamedTuple):
    way_sign: Array  # uint32 [way, direction]
    signs: Array  # SIGN: the first is blank
    lanes: Array  # LANE: from left to right, as the driver sees them
    way_first_mark: Array  # uint32 [way + 1]
    marks: Array  # MARK


def signs_of_destinations(destination: Array) -> Signs:
    """Format 1 has nothing but a text for each way, which holds along it."""
    texts, along = np.unique(np.append(np.uint32(0), destination), return_inverse=True)
    signs = np.zeros(len(texts), SIGN)
    signs["destination"] = texts
    way_sign = np.zeros((len(destination), 2), np.uint32)
    way_sign[:, 0] = along[1:]
    no_marks = np.zeros(len(destination) + 1, np.uint32)
    return frozen(Signs(way_sign, signs, np.empty(0, LANE), no_marks, np.empty(0, MARK)))
