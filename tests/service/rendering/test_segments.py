from roadstar.results import Annotations
from roadstar_service.rendering.segments import speeds_and_weights


def test_speeds_have_tenths_and_weights_hundredths():
    segments = Annotations([1, 2, 3], durations_s=[3.0, 0.07], distances_m=[10.0, 1.0])
    assert speeds_and_weights(segments, 1.111) == [[3.3, 14.3], [3.33, 0.08]]
    assert segments.distances_m == [10.0, 1.0]


def test_a_segment_that_takes_no_time_has_no_speed():
    assert speeds_and_weights(Annotations([1, 2], [0.0], [0.02]), 1.0) == [[0.0], [0.0]]
