import json
import math
import random
import re
from itertools import combinations

import networkx as nx
import numpy as np
import osmium
import pytest
import shapely
from pytest import approx

from roadstar import Router
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import build
from roadstar_preprocessing.demo.sketch import Sketch
from roadstar_preprocessing.squares import chords

SQUARE = {"highway": "pedestrian", "area": "yes", "name": "Market"}
PICTURE = """
    s-a---b
      |   |
      d---c-t
"""
CORNERS = [(0, 0), (100, 0), (100, 100), (0, 100)]
HOLE = [(30, 40), (60, 40), (60, 70), (30, 70)]


def market(draw, tags=SQUARE, **options):
    return draw(PICTURE, {"sa": {}, "abcda": tags, "ct": {}}, **{"profile": "foot"} | options)


class Plaza:
    """A multipolygon, whose outline is two ways. A street leads away from each entrance."""

    def __init__(self, folder, outline=CORNERS, holes=(HOLE,), entrances=(0, 2), outer_tags=None):
        self.sketch = sketch = Sketch(10, 50)
        self.file, self.graph = folder / "plaza.osm", folder / "graph"
        nodes = [sketch.node(*corner) for corner in outline]
        members = [("way", sketch.way(nodes[:3], outer_tags or {}), "outer")]
        members.append(("way", sketch.way([nodes[0], *nodes[:1:-1]], {}), "outer"))
        for hole in holes:
            ring = [sketch.node(*corner) for corner in hole]
            members.append(("way", sketch.way([*ring, ring[0]], {"building": "yes"}), "inner"))
        sketch.relation(members, {"type": "multipolygon", "highway": "pedestrian", "name": "Plaza"})
        for entrance in entrances:
            x, y = outline[entrance]
            sketch.way([nodes[entrance], sketch.node(3 * x - 100, 3 * y - 100)], {"highway": "residential"})
        sketch.save(self.file)

    def router(self, file=None, **options):
        return Router.open(build(file or self.file, self.graph, profile="foot", landmarks=0, **options))

    def across(self, router, start=(0, 0), end=(100, 100)):
        return router.route([self.sketch.location(*start), self.sketch.location(*end)], metric="distance", steps=True)


ROUND_THE_HOLE_M = math.dist((0, 0), (60, 40)) + math.dist((60, 40), (100, 100))


@pytest.mark.parametrize("profile", ["foot", "wheelchair", "bike"])
def test_a_square_is_crossed_under_its_own_name_and_id(draw, profile):
    town = market(draw, profile=profile)
    route = town.trip("s", "t", details=True)
    assert town.spell(route) == "sact"
    assert (route.legs[0].details[1].name, route.legs[0].details[1].way_id) == ("Market", town.way_ids["abcda"])
    assert town.route("s", "t", avoid={"ways": [town.way_ids["abcda"]]}, radius_m=5) is None


def test_a_ring_that_is_no_area_is_a_street_and_cars_keep_off_both(draw):
    assert market(draw, {"highway": "pedestrian"}).route("s", "t") in ("sabct", "sadct")
    assert market(draw, SQUARE | {"motorcar": "yes"}, profile="car,foot").route("s", "t") is None


def test_a_line_does_not_leave_the_square(draw):
    picture = """
        s-a-b   e-f-t
          | |   | |
          | c---d |
          h-------g
    """
    town = draw(picture, {"sa": {}, "abcdefgha": SQUARE, "ft": {}}, profile="foot")
    assert town.route("s", "t") == "sacdft"


def as_pbf(plaza):
    with osmium.SimpleWriter(plaza.file.with_suffix(".pbf")) as writer:
        osmium.apply(plaza.file, writer)
    return plaza.file.with_suffix(".pbf")


def as_new_in_an_editor(plaza):
    plaza.file.write_text(re.sub(r' (id|ref)="', r' \1="-', plaza.file.read_text()))
    return plaza.file


def as_utf_16(plaza):
    plaza.file.write_text(plaza.file.read_text().replace("utf-8", "utf-16"), encoding="utf-16")
    return plaza.file


def as_overpass_json(plaza):
    def element(each):
        common = {"id": each.id, "tags": dict(each.tags)}
        if each.is_node():
            return common | {"type": "node", "lon": each.lon, "lat": each.lat}
        if each.is_way():
            return common | {"type": "way", "nodes": [node.ref for node in each.nodes]}
        return common | {
            "type": "relation",
            "members": [{"type": "way", "ref": m.ref, "role": m.role} for m in each.members],
        }

    plaza.file.write_text(json.dumps({"elements": list(map(element, osmium.FileProcessor(plaza.file)))}))
    return plaza.file


@pytest.mark.parametrize("saved", [lambda plaza: None, as_pbf, as_new_in_an_editor, as_utf_16, as_overpass_json])
@pytest.mark.parametrize("clip", [None, (9.9, 49.9, 10.1, 50.1)])
def test_a_multipolygon_is_crossed_round_its_hole_in_every_format(tmp_path, saved, clip):
    plaza = Plaza(tmp_path)
    route = plaza.across(plaza.router(saved(plaza), clip=clip))
    assert route.distance_m == approx(ROUND_THE_HOLE_M, abs=0.2)
    assert route.legs[0].steps[0].name == "Plaza"


def test_holes_that_touch_are_both_gone_round_with_no_talk_of_a_fork(tmp_path):
    halves = [(30, 40), (45, 40), (45, 70), (30, 70)], [(45, 40), (60, 40), (60, 70), (45, 70)]
    plaza = Plaza(tmp_path, holes=halves, entrances=range(4))
    route = plaza.across(plaza.router())
    assert route.distance_m == approx(ROUND_THE_HOLE_M, abs=0.2)
    assert [step.maneuver.type for step in route.legs[0].steps] == ["depart", "arrive"]


def test_a_street_that_borders_a_square_stays_a_street(tmp_path):
    plaza = Plaza(tmp_path, holes=(), entrances=[3], outer_tags={"highway": "residential", "name": "Side Street"})
    router = plaza.router()
    assert plaza.across(router, (0, 100), (100, 0)).distance_m == approx(141.4, abs=0.2)
    assert plaza.across(router, (0, 0), (100, 0)).legs[0].steps[0].name == "Side Street"


def test_a_square_that_lacks_a_part_is_counted_and_not_crossed(tmp_path):
    plaza = Plaza(tmp_path)
    plaza.file.write_text(plaza.file.read_text().replace('<way id="3">', '<way id="33">'))
    plaza.router()
    assert read_manifest(plaza.graph).dropped == {"squares that are not crossed, as their outline is incomplete": 1}


def test_a_square_that_is_too_intricate_keeps_its_rim(tmp_path, monkeypatch):
    monkeypatch.setattr(chords, "MAX_CORNERS", 5)
    plaza = Plaza(tmp_path)
    assert plaza.across(plaza.router()).distance_m == approx(200, abs=0.2)
    assert any("inner corners" in reason for reason in read_manifest(plaza.graph).dropped)


@pytest.mark.parametrize("seed", range(6))
def test_few_lines_stay_inside_and_come_close_to_the_shortest_ways(seed):
    chance, count = random.Random(seed), 40
    places = np.array([chance.uniform(50, 100) * np.exp(2j * np.pi * step / count) for step in range(count)])
    places = np.vstack([np.column_stack([places.real, places.imag]), [(-20, -10), (25, -10), (0, 20)]])
    segments = np.array([*((step, (step + 1) % count) for step in range(count)), (40, 41), (41, 42), (42, 40)])
    entrances = chance.sample(range(count), 25)
    outline = chords.Outline(places, segments, segments[:, 0] < count, np.isin(range(len(places)), entrances))
    area = shapely.Polygon(places[:count], [places[count:]]).buffer(0.03)

    def distances(pairs):
        graph = nx.Graph((a, b, {"weight": math.dist(places[a], places[b])}) for a, b in pairs)
        return nx.floyd_warshall(graph)

    in_sight = {
        pair for pair in combinations(range(len(places)), 2) if area.covers(shapely.LineString(places[list(pair)]))
    }
    found = chords.find_chords(outline)
    assert {tuple(sorted(chord)) for chord in found} <= in_sight
    assert len(found) < 3 * len(entrances)
    shortest, ours = distances(in_sight), distances([*found, *segments[:count].tolist()])
    assert all(ours[a][b] <= 1.2 * shortest[a][b] + 7.1 for a, b in combinations(entrances, 2))
