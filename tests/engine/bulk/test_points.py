"""The forms in which analysts hold their points."""

import re
import warnings

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from roadstar import InvalidRequestError, NoRoadNearbyError, RoadstarWarning

UTM = 32626
# Degrees that look right, and are some 150 m from those of WGS 84.
SHIFTED = "+proj=longlat +ellps=intl +towgs84=-87,-98,-121"
FORMS = {
    "frame": lambda homes: homes,
    "series": lambda homes: homes.geometry,
    "projected": lambda homes: homes.to_crs(UTM),
    "another datum": lambda homes: homes.to_crs(SHIFTED),
    "no CRS": lambda homes: homes.set_crs(None, allow_override=True),
    "renamed geometry": lambda homes: homes.to_crs(UTM).rename_geometry("home"),
    "geometry array": lambda homes: homes.to_crs(UTM).geometry.values,
    "list": lambda homes: list(homes.geometry),
    "with heights": lambda homes: shapely.force_3d(np.asarray(homes.geometry), 12),
    "multipoints": lambda homes: [shapely.MultiPoint([point]) for point in homes.geometry],
    "squares": lambda homes: homes.to_crs(UTM).buffer(30, cap_style="square"),
    "plain frame": lambda homes: homes.get_coordinates().rename(columns={"x": "Longitude", "y": "Latitude"}),
    "rows": lambda homes: [row for _, row in homes.iterrows()],
    "frames of one row": lambda homes: [homes.to_crs(UTM).iloc[[row]] for row in range(len(homes))],
}
CALLS = {
    "route": lambda router, points: router.route(points).duration_s,
    "trip": lambda router, points: router.trip(points).duration_s,
    "table": lambda router, points: router.table(points).durations_s,
    "routes": lambda router, points: router.routes(points, (-30, 40)).duration_s.to_numpy(),
    "closest": lambda router, points: router.closest([(-30, 40)], points, k=3).duration_s.to_numpy(),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_points_read_alike_in_any_form(town, homes, call):
    expected = call(town, homes.get_coordinates().to_numpy().tolist())
    for name, form in FORMS.items():
        assert call(town, form(homes)) == pytest.approx(expected, abs=0.05), name


def test_one_point_and_a_trace_may_be_projected_too(town, homes):
    home = homes.iloc[[0]]
    for point in home.to_crs(UTM), home.geometry.iloc[0], home.iloc[0]:
        assert town.nearest(point)[0].way_id == town.nearest(home.get_coordinates().to_numpy()[0])[0].way_id
        assert len(town.isochrones(point, limits_s=[60])) == 1
    line = town.route(homes[:2]).coordinates
    trace = gpd.GeoSeries(shapely.points(line), crs=4326).to_crs(UTM)
    assert town.match(trace).matchings[0].distance_m == pytest.approx(town.match(line).matchings[0].distance_m, abs=1)
    with pytest.raises(InvalidRequestError, match="point: give one point here, and not a frame of 5"):
        town.isochrone(homes, limits_s=[60])


def test_a_polygon_stands_for_a_point_inside_it(draw):
    city = draw("a---b\n\nc---d\n\ne---f", ["ab", "cd", "ef"])
    outer, gap = (shapely.geometry.shape(city.box("c", *sides)) for sides in [(0, -110, 100, 110), (-1, -90, 101, 90)])
    assert city.router.nearest((outer - gap).centroid)[0].way_id == city.way_ids["cd"]
    assert city.router.nearest(outer - gap)[0].way_id != city.way_ids["cd"]
    mended = shapely.GeometryCollection([outer - gap, gap.boundary])  # as `make_valid` may leave it
    assert city.router.nearest(mended)[0].way_id != city.way_ids["cd"]


def test_an_avoided_area_may_be_a_projected_frame(town, homes):
    direct = town.route(homes[:2])
    middle = shapely.geometry.shape(direct).interpolate(0.5, normalized=True)
    zone = gpd.GeoSeries([middle], crs=4326).to_crs(UTM).buffer(60)
    expected = town.route(homes[:2], avoid={"areas": list(zone.to_crs(4326))}).duration_s
    assert expected > direct.duration_s
    for areas in zone, [zone], zone.to_frame("zone"), zone.to_crs(SHIFTED):
        assert town.route(homes[:2], avoid={"areas": areas}).duration_s == expected


def test_results_keep_the_index(town, homes, shops):
    cells = town.table(homes, shops).to_frame()
    assert list(cells.columns) == ["origin", "destination", "duration_s", "distance_m"]
    assert list(zip(cells.origin, cells.destination, strict=True)) == [(a, b) for a in homes.index for b in shops.index]
    assert cells.duration_s[4] == town.route([homes.geometry["bo"], shops[7]]).duration_s
    assert town.table(homes).to_frame().destination[:5].tolist() == list(homes.index)
    assert town.table(list(shops)).to_frame().origin.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]

    assert town.routes(homes[:3], shops).index.tolist() == ["ana", "bo", "cy"]
    assert town.routes(homes.iloc[[0]], shops).index.tolist() == list(shops.index)
    areas = town.isochrones(homes[:2], limits_m=[900, 300])
    assert list(zip(areas.index, areas.limit_m, strict=True)) == [("ana", 900), ("ana", 300), ("bo", 900), ("bo", 300)]


def test_an_index_of_several_levels_gives_tuples(town, homes, shops):
    shops.index = pd.MultiIndex.from_tuples([("node", 1), ("way", 1), ("way", 2)], names=["element", "id"])
    assert set(town.closest(homes, shops, k=3).destination) == set(shops.index)
    assert town.routes(shops, homes[:3]).index.equals(shops.index)


LENIENT_CALLS = {
    "table": lambda router, a, b, **options: router.table(a, b, **options).to_frame().set_index("origin"),
    "closest": lambda router, a, b, **options: router.closest(a, b, **options).set_index("origin"),
    "routes": lambda router, a, b, **options: router.routes(a, b[:1], **options),
    "timed routes": lambda router, a, b, **options: router.routes(a, b[:1], depart_at="2027-03-01T08:00", **options),
    "isochrones": lambda router, a, _, **options: router.isochrones(a, limits_s=[60], **options)[["geometry"]],
}


@pytest.mark.parametrize("call", LENIENT_CALLS.values(), ids=LENIENT_CALLS)
def test_bad_points_stop_a_strict_call_and_give_another_one_warning(town, homes, shops, call):
    whole = call(town, homes, shops)
    homes.loc[["bo", "di"], "geometry"] = [shapely.Point(10, 10), shapely.Point(-100, 10)]
    with pytest.raises(NoRoadNearbyError, match=r"\[1\] \(index 'bo'\) .* no usable car road.* strict=False") as error:
        call(town, homes, shops)
    assert error.value.index == 1

    homes.loc["ana", "geometry"] = None
    with pytest.raises(InvalidRequestError, match=r"\[0\] \(index 'ana'\): it has no coordinates"):
        call(town, homes, shops)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = call(town, homes, shops, strict=False)
    assert [(each.category, each.filename) for each in caught] == [(RoadstarWarning, __file__)]
    assert re.match("Points left without results: 3 of .* 'ana'", str(caught[0].message))
    assert found.loc[["ana", "bo", "di"]].drop(columns="destination", errors="ignore").isna().all(axis=None)
    assert found.loc[["cy", "ed"]].to_numpy().tolist() == whole.loc[["cy", "ed"]].to_numpy().tolist()


def test_a_missing_point_is_on_no_road_however_wide_the_radius(town):
    with pytest.warns(RoadstarWarning, match="2 of 3"):
        table = town.table([None, (-30, 40), (np.nan, 3)], strict=False, radius_m=None, depart_at="2027-03-01T08:00")
    assert np.isfinite(table.durations_s).sum() == 1
    assert [(each.code, each.index) for each in table.warnings] == [("no_road_nearby", 0), ("no_road_nearby", 2)]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda homes: homes.to_crs(UTM).set_crs(None, allow_override=True), "not in degrees, and have no CRS"),
        (lambda homes: homes.to_crs(UTM).set_crs(4326, allow_override=True), "is not in degrees"),
        (lambda homes: homes.set_crs('LOCAL_CS["site"]', allow_override=True), "its CRS cannot be turned"),
        (lambda homes: homes.shortest_line(shapely.Point(0, 0)), "it is a LineString"),
        (lambda homes: homes[["people"]], "needs a geometry, or the columns lon and lat"),
        (lambda homes: [(-30, 40), "here"], r"origins\[1\]: a point is two numbers"),
        (lambda homes: pd.DataFrame({"lon": [None], "lat": [40]}, dtype="Float64"), "it has no coordinates"),
        (lambda homes: (40, -130), "look swapped"),
        (lambda homes: homes[:2], "there are 2 of the one and 3 of the other"),
    ],
)
def test_points_that_cannot_be_read_are_refused_with_the_cause(town, homes, shops, spoil, words):
    with pytest.raises(InvalidRequestError, match=words):
        town.routes(spoil(homes), shops)
