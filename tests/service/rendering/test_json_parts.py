import numpy as np
import pytest

from roadstar_service.native.documents import route_document, table_document
from roadstar_service.osrm.documents import routes_document
from roadstar_service.rendering import geometry, json_parts
from roadstar_service.rendering.json_text import to_json
from tests.support.trips import ACROSS_TOWN, town_points


@pytest.mark.parametrize("points", [ACROSS_TOWN, town_points(20), ACROSS_TOWN[:1] * 2], ids=["two", "many", "no way"])
@pytest.mark.parametrize("form", ["geojson", "polyline"])
def test_the_parts_make_the_whole(town, monkeypatch, points, form):
    route = town.route(points, steps=True, details=True, annotations=True, alternatives=1, trace=True, geometry=form)

    def documents():
        yield route_document(route)
        yield routes_document(route, {"annotations": ["speed", "nodes"]})
        yield table_document(town.table(points))
        yield town.isochrone(points[0], limits_s=[1, 200])

    wholes = list(map(to_json, documents()))
    for name in ("_PART_BYTES", "_NUMBERS_AT_ONCE", "_OBJECTS_AT_ONCE"):
        monkeypatch.setattr(json_parts, name, 3)
    monkeypatch.setattr(geometry, "_POINTS_AT_ONCE", 7)
    assert [b"".join(json_parts.to_json_parts(document)) for document in documents()] == wholes


@pytest.mark.parametrize("shape", [(1, 200_000), (2, 200_000), (200_000, 1)])
def test_a_table_of_any_shape_is_written_in_small_parts(shape):
    document = {"durations_s": np.full(shape, 1234.5)}
    parts = json_parts.to_json_parts(document)
    assert b"".join(parts) == to_json(document)
    assert max(map(len, parts)) < 2 * json_parts._PART_BYTES
