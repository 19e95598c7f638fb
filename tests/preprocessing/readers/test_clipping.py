import geopandas as gpd
import osmium
import pytest
import shapely

from roadstar import InvalidRequestError, MapError, Router
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import build

PICTURE = """
    a---b---c---d---e---f
            |           |
            g---h       i
"""
WAYS = ["abc", "cdef", "cg", "gh", "fi"]
BANS = [("no_right_turn", "abc", "c", "cg"), ("no_right_turn", "cdef", "f", "fi")]


@pytest.fixture
def city(draw):
    return draw(PICTURE, WAYS, restrictions=BANS, nodes={"b": {"highway": "traffic_signals"}})


@pytest.fixture
def middle(city):
    """It holds b, c and g."""
    return shapely.geometry.shape(city.box("c", -150, -150, 50, 50))


def as_pbf(city):
    path = city.file.with_suffix(".pbf")
    with osmium.SimpleWriter(path) as writer:
        osmium.apply(city.file, writer)
    return path


def nodes_in(directory, city):
    ids = set(Router.open(directory)._engine.graph.roads.points.node_id.tolist())
    return "".join(letter for letter, node in city.node_ids.items() if node in ids)


@pytest.mark.parametrize("source", [lambda city: city.file, as_pbf], ids=["XML", "PBF"])
def test_roads_end_one_node_past_the_region_and_keep_their_rules(city, middle, tmp_path, source):
    directory = build(source(city), tmp_path / "clipped", clip=middle.bounds)
    assert nodes_in(directory, city) == "abcdgh"
    assert Router.open(directory).route([city["a"], city["c"]]).duration_s == city.trip("a", "c").duration_s
    manifest = read_manifest(directory)
    assert manifest.profiles["car"].restrictions == 1
    assert not any("restriction" in reason for reason in manifest.profiles["car"].dropped)
    assert any(note.startswith("Clipped") for note in manifest.notes)


def test_a_region_comes_in_any_form(city, middle, tmp_path):
    frame = gpd.GeoDataFrame(geometry=[middle.centroid, middle], crs=4326).to_crs(32632)
    frame.to_file(tmp_path / "city.gpkg")
    frame.to_parquet(tmp_path / "city.parquet")
    box = ",".join(map(str, middle.bounds))
    (tmp_path / "city.geojson").write_text(shapely.to_geojson(middle))
    files = tmp_path / "city.gpkg", tmp_path / "city.geojson", str(tmp_path / "city.parquet")
    for clip in box, middle, [middle], middle.__geo_interface__, frame, frame.geometry.array, *files:
        assert nodes_in(build(city.file, tmp_path / "clipped", clip=clip, landmarks=0), city) == "abcdgh"


def test_a_hole_is_left_out_and_nothing_joins_across_it(draw, tmp_path):
    city = draw("a-b-c-d-e-f-g", ["abcdefg"])
    whole, hole = (shapely.geometry.shape(city.box("d", -x, -y, x, y)) for x, y in [(200, 50), (70, 20)])
    directory = build(as_pbf(city), tmp_path / "clipped", clip=whole - hole)
    assert nodes_in(directory, city) == "abcefg"
    assert read_manifest(directory).profiles["car"].components == 2


@pytest.mark.parametrize("source", [lambda city: city.file, as_pbf], ids=["XML", "PBF"])
def test_a_long_segment_does_not_stretch_the_graph(draw, tmp_path, source):
    city = draw("ab" + "-" * 400 + "c", ["abc"])
    clip = city.box("a", -50, -50, 50, 50)
    assert nodes_in(build(source(city), tmp_path / "clipped", clip=clip), city) == "ab"


def test_a_region_may_cross_the_antimeridian(draw, tmp_path):
    city = draw("a---b---c---d---e---f", ["abcdef"], origin=(179.9976, -17))
    clip = (city.at("c", -10)[0], -18, city.at("d", 10)[0], -16)
    assert clip[0] > 0 > clip[2]
    polygon = gpd.GeoSeries([shapely.box(clip[0], -17.01, clip[2] + 360, -16.99)], crs=4326)
    for each in clip, polygon, polygon.to_crs(3460):
        assert nodes_in(build(city.file, tmp_path / "clipped", clip=each), city) == "bcde"


def test_a_clipped_edge_of_osmnx_keeps_its_speed(city, middle, tmp_path):
    graph = city.router.to_networkx()
    for *_, edge in graph.edges(data=True):
        edge["travel_time"] = edge["length"] / 2
    router = Router.open(build(graph, tmp_path / "clipped", clip=middle, speeds_from="travel_time"))
    assert router.route([city.at("c", 10), city.at("c", 90)]).duration_s == pytest.approx(40, abs=0.5)


@pytest.mark.parametrize(
    ("clip", "words"),
    [
        ("1,2,3", "four numbers"),
        ("9,9;49,9;10,1;50,1", "four numbers with decimal points"),
        ((10, 51, 11, 49), "is not west, south, east and north"),
        ((11, 49, 9, 51), "lies east of its east"),
        ("nowhere.gpkg", "neither W,S,E,N nor a file"),
        (shapely.Point(10, 50), "holds no polygon"),
        (shapely.box(5e5, 5e6, 6e5, 6e6), "not in degrees"),
    ],
)
def test_a_bad_region_is_refused_before_the_map_is_read(tmp_path, clip, words):
    with pytest.raises(InvalidRequestError, match=f"clip: .*{words}"):
        build(tmp_path / "absent.pbf", tmp_path / "graph", clip=clip)


def test_a_region_off_the_map_leaves_the_earlier_graph(city):
    with pytest.raises(MapError, match=r"no roads within the clip: longitude 49\.0+ to 51"):
        build(as_pbf(city), city.directory, clip="49,9,51,11")
    assert nodes_in(city.directory, city) == "abcdefghi"
