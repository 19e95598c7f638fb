"""The integer units of every stored array and every search."""

TICKS_PER_SECOND = 100
SECONDS_PER_HOUR = 3600
SECONDS_PER_DAY = 86_400
HOURS_PER_DAY = 24
HOURS_PER_WEEK = 168
CM_PER_METRE = 100
KMH_PER_MPS = 3.6
KM_PER_MILE = 1.609344
PACE_AT_1_KMH = KMH_PER_MPS * TICKS_PER_SECOND / CM_PER_METRE  # ticks for each centimetre
TICK_TOLERANCE = 1e-4  # So that a whole number of ticks, computed inexactly, is not rounded the wrong way.

# Both metrics count hundredths, so one divisor turns any cost into seconds or metres.
COST_SCALE = 100
# Coordinates are fixed point, at OpenStreetMap's own precision.
DEGREE = 10_000_000
# Fits 32 bits even when doubled, unsigned. As a cost it is 248 days, or 21,474 km.
INFINITY = 2**31 - 1
# The longest that one edge may take, so that a turn on top still stays finite.
MAX_EDGE_TICKS = INFINITY // 2
NO_LIMIT = 2**56  # on work: more than can be done, with room in 64 bits to scale it
