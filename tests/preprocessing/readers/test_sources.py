import osmnx
import pytest

from roadstar_preprocessing import Progress
from roadstar_preprocessing.readers.selection import Selection
from roadstar_preprocessing.readers.sources import read_source
from tests.preprocessing.readers.test_files import as_json, as_pbf


@pytest.mark.parametrize("form", ["xml", "pbf", "json", "osmnx"])
@pytest.mark.parametrize("tag", ["railway=platform", "public_transport=platform", "man_made=pier"])
def test_platforms_and_piers_are_read_without_a_highway_tag(draw, tmp_path, monkeypatch, form, tag):
    key, value = tag.split("=")
    source = tmp_path / "map.osm"
    text = draw("a---b---c", {"ab": {}, "bc": {"highway": "path"}}).file.read_text()
    source.write_text(text.replace('k="highway" v="path"', f'k="{key}" v="{value}"'))
    if form == "osmnx":
        monkeypatch.setattr(osmnx.settings, "useful_tags_way", ["highway", key])
        source = osmnx.graph_from_xml(source, simplify=False)
    elif form != "xml":
        source.write_bytes(as_pbf(source) if form == "pbf" else as_json(source))
    extract = read_source(source, Selection(frozenset({"highway", key})), Progress())
    assert extract.tag_sets[extract.way_tags[extract.way_id.argmax()]] == {key: value}
