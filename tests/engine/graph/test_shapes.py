import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from routingpy.utils import decode_polyline5, decode_polyline6

from roadstar.graph.shapes import SHAPE, polyline_of

POINTS = st.tuples(st.integers(-1_800_000_000, 1_800_000_000), st.integers(-900_000_000, 900_000_000))


@pytest.mark.parametrize(
    ("precision", "decode", "error"),
    [("polyline", decode_polyline5, 0.51e-5), ("polyline6", decode_polyline6, 0.51e-6)],
)
@given(points=st.lists(POINTS, min_size=1, max_size=20))
def test_a_client_decodes_any_polyline(precision, decode, error, points):
    shape = np.zeros(len(points), SHAPE)
    shape["lon"], shape["lat"] = np.transpose(points)
    assert np.abs(np.array(decode(polyline_of(shape, precision))) - np.array(points) / 1e7).max() <= error
