import pytest


@pytest.fixture
def fork(draw):
    """A short way ab, with the given tags, and a longer way round. It lies in Germany, unless told otherwise."""

    def draw_fork(tags=None, **parts):
        ways = {"sa": {}, "amb": tags or {}, "bt": {}, "acdb": {}}
        return draw("s---a---m---b---t\n    |       |\n    |       |\n    c-------d", ways, **parts)

    return draw_fork
