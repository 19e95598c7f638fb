from pytest import approx


def test_a_route_says_how_far_it_runs_on_each_class(draw):
    ways = {"ab": {"toll": "yes", "tunnel": "yes"}, "bc": {}, "cd": {"surface": "gravel"}, "de": {"toll": "yes"}}
    town = draw("a---b---c---d---e", ways)
    route = town.trip(town.at("a", east=70), "c", town.at("d", east=20), "c", snapping="any", geometry="none")
    expected = {"toll": 70, "motorway": 0, "ferry": 0, "tunnel": 30, "unpaved": 200, "steps": 0}
    assert route.class_distances_m == approx(expected, abs=0.1)
