import pytest

from tests.support.drawn_map import ONEWAY

BLOCK = """
    a---b---c
        |   |
        d---e
"""
BLOCK_WAYS = ["ab", "bc", "bd", "dec"]
BYPASS = """
    g   c---d
    |   |   |
    a---b---e---f
"""


def one_ways(names):
    return dict.fromkeys(names.split(), ONEWAY)


def test_no_left_turn_goes_round_the_block(draw):
    town = draw(BLOCK, BLOCK_WAYS, restrictions=[("no_left_turn", "bd", "b", "ab")])
    assert town.route("d", "a") == "decba"
    assert town.route("a", "d") == "abd"


def test_only_straight_on_bans_the_other_turns(draw):
    town = draw(BLOCK, BLOCK_WAYS, restrictions=[("only_straight_on", "ab", "b", "bc")])
    assert town.route("a", "d") == "abced"


def test_a_ban_via_a_way_binds_only_those_who_came_from_its_start(draw):
    town = draw(BYPASS, one_ways("ab bc cd de ef be gb"), restrictions=[("no_straight_on", "ab", "be", "ef")])
    assert town.route("a", "f") == "abcdef"
    assert town.route("g", "f") == "gbef"


def test_only_via_a_way_closes_every_turn_off_it(draw):
    town = draw(BYPASS, one_ways("ab bc cd de ef be gb"), restrictions=[("only_straight_on", "ab", "be", "ef")])
    assert town.route("a", "c") is None
    assert town.route("g", "c") == "gbc"


def test_a_trip_may_start_or_end_on_a_via_way_but_passing_through_lifts_nothing(draw):
    town = draw(BYPASS, one_ways("ab bc cd de ef be gb"), restrictions=[("no_straight_on", "ab", "be", "ef")])
    on_via_way = town.at("b", east=50)
    assert town.route(on_via_way, "f") == "ef"
    assert town.route("a", on_via_way) == "ab"
    assert town.route("a", on_via_way, "f") == "abef"
    assert town.route("a", on_via_way, "f", pass_through=[1]) is None


OVERLAP = """
    p---q---r---s---t
        |       |
        x       u
"""


@pytest.mark.parametrize("via", ["qr rs", "rs qr"])
def test_overlapping_bans_both_hold(draw, via):
    bans = [("no_straight_on", "pq", via, "st"), ("no_right_turn", "qr", "rs", "su")]
    town = draw(OVERLAP, one_ways("pq qr rs st su xq"), restrictions=bans)
    assert [town.route(*trip) for trip in ("pt", "pu", "xu", "xt", "ru")] == [None, None, None, "xqrst", "rsu"]


@pytest.mark.parametrize("order", [1, -1])
def test_two_bans_that_share_a_via_way(draw, order):
    bans = [("no_straight_on", "pq", "qrs", "st"), ("no_u_turn", "xq", "qrs", "su")][::order]
    town = draw(OVERLAP, one_ways("pq qrs st su xq"), restrictions=bans)
    assert [town.route(*trip) for trip in ("pt", "xu", "pu", "xt")] == [None, None, "pqrsu", "xqrst"]


@pytest.mark.parametrize("to", ["missing", "dec"])
def test_only_towards_a_way_that_is_not_there_is_dropped_and_counted(draw, to):
    town = draw(BLOCK, BLOCK_WAYS, restrictions=[("only_straight_on", "ab", "b", to)])
    assert (town.route("a", "d"), town.route("a", "c")) == ("abd", "abc")
    assert town.dropped("restrictions") == 1


@pytest.mark.parametrize(
    ("tags", "bound"),
    [
        ({"restriction": "no_left_turn"}, {"car", "bike", "truck"}),
        ({"restriction": "no_left_turn", "except": "psv;bicycle"}, {"car", "truck"}),
        ({"restriction": "no_left_turn", "except": "motorcar"}, {"bike", "truck"}),
        ({"restriction:hgv": "no_left_turn"}, {"truck"}),
        ({"type": "restriction:hgv", "restriction": "no_left_turn"}, {"truck"}),
        ({"restriction:bicycle": "no_left_turn"}, {"bike"}),
        ({"restriction": "no_left_turn", "restriction:bicycle": "give_way"}, {"car", "truck"}),
        ({"restriction": "no_left_turn_on_red"}, set()),
        ({"restriction:conditional": "no_left_turn @ (length > 10)"}, {"truck"}),
        ({"restriction": "no_left_turn", "restriction:conditional": "none @ weight<=3.5"}, {"truck"}),
        ({"restriction:conditional": "no_left_turn @ (weight>7.5 AND 22:00-06:00)"}, set()),
    ],
)
def test_a_restriction_binds_just_the_vehicles_meant(draw, tags, bound):
    town = draw(BLOCK, BLOCK_WAYS, restrictions=[(tags, "bd", "b", "ab")], profile="car,bike,foot,truck")
    assert {profile for profile in town.router.profiles if town.route("d", "a", profile=profile) != "dba"} == bound


CROSS = """
        n
        |
    w---x---e
        |
        s
"""


def test_no_entry_and_no_exit_hold_for_all_their_members(draw):
    entry = draw(CROSS, one_ways("wx sx xe xn"), restrictions=[("no_entry", "wx sx", "x", "xe")])
    assert [entry.route(*trip) for trip in ("we", "se", "wn")] == [None, None, "wxn"]
    leave = draw(CROSS, one_ways("wx sx xe xn"), restrictions=[("no_exit", "wx", "x", "xe xn")])
    assert [leave.route(*trip) for trip in ("we", "wn", "sn")] == [None, None, "sxn"]


def test_ways_that_run_through_the_via_node_are_told_apart_by_the_turn(draw):
    town = draw(CROSS, {"wxe": ONEWAY, "sxn": {}}, restrictions=[("no_left_turn", "wxe", "x", "sxn")])
    assert town.route("w", "s") == "wxs"
    assert town.route("w", "n") == "wxsxn"


def test_a_conditional_restriction_is_counted_and_not_enforced(draw):
    town = draw(
        BLOCK, BLOCK_WAYS, restrictions=[({"restriction:conditional": "no_left_turn @ (07:00-09:00)"}, "bd", "b", "ab")]
    )
    assert town.route("d", "a") == "dba"
    assert town.dropped("conditional") == 1


@pytest.mark.parametrize(
    ("condition", "words"), [("wet", "not enforced"), ("Su", "enforced"), ("weight<3.5", "enforced")]
)
def test_a_condition_beside_a_plain_restriction_is_counted(draw, condition, words):
    tags = {"restriction": "no_left_turn", "restriction:conditional": f"none @ {condition}"}
    town = draw(BLOCK, BLOCK_WAYS, restrictions=[(tags, "bd", "b", "ab")])
    assert town.manifest.profiles["car"].dropped == {f"restrictions: conditional, {words}": 1}


def test_only_u_turn_turns_round_at_a_junction(draw):
    town = draw(BLOCK, BLOCK_WAYS, restrictions=[("only_u_turn", "bd", "b", "bd")])
    assert town.route(town.at("d", north=50), "a", bearings=[(0, 10), None]) == "bdecba"


def test_no_u_turn_in_the_middle_of_a_one_way_leaves_it_open(draw):
    town = draw(
        "a---b---c",
        {"abc": ONEWAY},
        nodes={"b": {"barrier": "gate", "maxheight": "4"}},
        restrictions=[("no_u_turn", "abc", "b", "abc")],
    )
    assert town.route("a", "c") == "abc"
