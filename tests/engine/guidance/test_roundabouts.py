import pytest

from tests.support.directions import CROSS, RING, named, said, steps
from tests.support.drawn_map import ONEWAY

ARMS = {"gf": ONEWAY, "wa": {}} | named(bs="s", ce="e", dn="n")
WAYS = {"afbcda": {"junction": "roundabout"}} | ARMS
LONDON = (-0.1, 51.5)


def exits(town, *trip, **options):
    return [(step.maneuver.type, step.maneuver.exit) for step in steps(town, *trip, **options)[1:-1]]


@pytest.mark.parametrize(("end", "number", "word"), [("s", 1, "first"), ("e", 2, "second"), ("n", 3, "third")])
def test_exits_are_counted_without_entries(draw, end, number, word):
    town = draw(RING, WAYS)
    assert said(town, "w", end) == [f"At the roundabout, take the {word} exit onto {end}."]
    assert exits(town, "w", end) == [("roundabout", number)]
    assert exits(town, "w", end, roundabout_exits=True) == [("roundabout", number), ("exit roundabout", number)]


@pytest.mark.parametrize(
    ("tags", "number"),
    [({"highway": "service"}, 2), ({"access": "private"}, 2), ({"highway": "track"}, 2), ({"highway": "footway"}, 1)],
)
def test_every_exit_that_a_driver_sees_counts(draw, tags, number):
    assert exits(draw(RING, WAYS | {"bs": tags}), "w", "e") == [("roundabout", number)]


def test_an_exit_at_the_node_of_the_entry_is_the_first(draw):
    town = draw(RING, {"afbcda": {"junction": "roundabout"}, "wa": {}, "ag": {}, "bs": {}})
    assert exits(town, "w", "g") + exits(town, "w", "s") == [("roundabout", 1), ("roundabout", 2)]


@pytest.mark.parametrize(("origin", "order"), [((10, 50), "sen"), (LONDON, "nes")])
def test_a_mini_roundabout_is_counted_round_the_way_that_traffic_goes(draw, origin, order):
    town = draw(CROSS, ["wxe", "nxs"], nodes={"x": {"highway": "mini_roundabout"}}, origin=origin)
    assert [exits(town, "w", end) for end in order] == [[("roundabout", number)] for number in (1, 2, 3)]


def test_a_roundabout_s_name_is_told_unless_it_is_that_of_a_street(draw):
    def ring_named(name):
        return draw(RING, WAYS | {"afbcda": {"junction": "roundabout", "name": name}})

    _, enter, _ = steps(ring_named("Queen's Circus"), "w", "e")
    assert enter.roundabout_name == "Queen's Circus"
    assert enter.instruction == "At the roundabout (Queen's Circus), take the second exit onto e."
    assert said(ring_named("n"), "w", "n") == ["At the roundabout, take the third exit onto n."]


def test_a_trip_may_start_or_end_on_the_ring(draw):
    town = draw(RING, WAYS)
    assert said(town, "w", "c") == ["Enter the roundabout."]
    assert said(town, "f", "e") == ["Leave the roundabout onto e."]


def test_a_walker_hears_which_way_round_to_go(draw):
    town = draw(RING, WAYS, profile="foot")
    assert said(town, "w", "n") == ["At the roundabout, keep left and take the first exit onto n."]
