"""Short ways to name the roads of a drawn map, and to read the steps of a trip on it."""

CROSS = """
        n
        |
    w---x---e
        |
        s
"""
RING = """
          n
          |
          d
    w---a   c---e
         f b
        g  |
           s
"""
EXIT = """
    a-----------b-----------c
                        d---e
                            |
                            f
"""
MOTORWAY = {"highway": "motorway", "oneway": "yes"}
RAMP = {"highway": "motorway_link", "oneway": "yes"}
PATH = {"highway": "footway"}


def named(**names):
    return {nodes: {"name": name} for nodes, name in names.items()}


def steps(town, *trip, **options):
    return town.trip(*trip, steps=True, **options).legs[0].steps


def said(town, *trip, **options):
    """Between setting out and arriving."""
    return [step.instruction for step in steps(town, *trip, **options)[1:-1]]
