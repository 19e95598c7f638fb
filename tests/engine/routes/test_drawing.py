import numpy as np
import shapely

from tests.support.trips import ACROSS_TOWN


def test_a_simplified_line_is_shorter_and_stays_close(town):
    full, simple = (town.route(ACROSS_TOWN, simplify=simplify).coordinates for simplify in (False, True))
    assert len(simple) < len(full)
    assert simple[[0, -1]].tolist() == full[[0, -1]].tolist()
    assert (
        shapely.hausdorff_distance(shapely.LineString(full), shapely.LineString(simple))
        < np.ptp(full, axis=0).max() / 500
    )


def test_a_road_with_very_many_points_is_drawn_whole(draw):
    letters = "abcdefghijklmnopqrstuvwxyz"
    town = draw(letters, [letters])
    assert town.route("a", "z") == letters
    assert town.trip("a", "z", geometry="none").geometry is None
