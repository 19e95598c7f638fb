"""A short way from s to t, and a longer one round it."""

TWO_ROADS = """
    s---a-------b---t
        |       |
        c-------d
"""


def two_roads(draw, short_way=None, **options):
    return draw(TWO_ROADS, {"sa": {}, "ab": short_way or {}, "bt": {}, "acdb": {}}, **options)
