import pytest

from tests.support.drawn_map import DrawnMap


@pytest.fixture
def ring(draw):
    """A main road of five segments, and a way round it."""
    picture = """
        s---a---b---c---d---e---f---t
            |                   |
            g-------------------h
    """
    return draw(picture, ["sa", "abcdef", "ft", "aghf"])


@pytest.fixture
def estate(draw):
    """A block of streets, and a cul-de-sac whose entry can be given tags."""
    picture = """
        a-------b-------c
        |       |       |
        d-------e-------f---g---h---i
        |       |       |
        j-------k-------l
    """

    def make(entry=None, **options) -> DrawnMap:
        streets = {name: {} for name in ("abc", "def", "jkl", "adj", "bek", "cfl", "ghi")}
        return draw(picture, streets | {"fg": entry or {}}, **options)

    return make
