"""One map for most rules: a shortcut a-b with the tags under test, and a plain way round it."""

import re

ALL = "car,bike,foot,truck"
EVERYONE = "car bike foot truck"
PICTURE = """
    s---axb---t
        | |
        | |
        c-d
"""


def tags_of(text):
    """From `key=value key=value`. A value may hold spaces."""
    return dict(tag.split("=", 1) for tag in re.split(r" (?=[a-z][\w:]*=)", text) if tag)


def shortcut(draw, tags, *, node="", profile=ALL):
    """`node` tags x, in the middle of the shortcut."""
    ways = {"sa": {}, "axb": tags_of(tags), "bt": {}, "acdb": {}}
    return draw(PICTURE, ways, nodes={"x": tags_of(node)}, profile=profile)


def passes(town, start="s", end="t", **options):
    return "c" not in town.route(start, end, metric="distance", **options)


def who_passes(town, start="s", end="t", **options):
    """The profiles that take the shortcut."""
    return " ".join(name for name in town.router.profiles if passes(town, start, end, profile=name, **options))


def verdict(draw, tags, *, node="", profile="truck", **vehicle):
    """Whether the shortcut is `open` to a vehicle, `local` for trips that end beyond it, or `closed`."""
    if passes(shortcut(draw, tags, node=node, profile=profile), vehicle=vehicle):
        return "open"
    ways = {"sa": {}, "axb": tags_of(tags), "bt": {}}
    town = draw("s---axb---t", ways, nodes={"x": tags_of(node)}, profile=profile)
    return "local" if town.route("s", "t", vehicle=vehicle) == "saxbt" else "closed"
