"""One map, saved in every way that users' tools save it, gives one answer."""

import bz2
import gzip
import io
import json
import os
import re
import zlib
from pathlib import Path
from xml.etree import ElementTree

import osmium
import pytest

from roadstar import MapError, Router
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import build
from roadstar_preprocessing.readers import protobuf

pytestmark = pytest.mark.slow

NAME = "Rua 100%, «São João» = 東京 & <b>"


@pytest.fixture
def block(draw):
    ways = {"ab": {"name": NAME}, "bc": {}, "bd": {}, "dec": {}, "df": {}}
    picture = "a---b---c\n    |   |\nf---d---e"
    return draw(
        picture, ways, nodes={"e": {"highway": "traffic_signals"}}, restrictions=[("no_left_turn", "bd", "b", "ab")]
    )


def as_pbf(xml):
    with osmium.SimpleWriter(xml.with_suffix(".pbf")) as writer:
        osmium.apply(xml, writer)
    return xml.with_suffix(".pbf").read_bytes()


def reordered(xml, arrange):
    root = ElementTree.parse(xml).getroot()
    root[:] = arrange(list(root))
    return ElementTree.tostring(root)


def with_coordinates_on_ways(xml):
    root = ElementTree.parse(xml).getroot()
    nodes = {node.get("id"): node for node in root.iter("node")}
    for reference in root.iter("nd"):
        reference.attrib |= {axis: nodes[reference.get("ref")].get(axis) for axis in ("lon", "lat")}
    root[:] = [element for element in root if len(element)]
    return ElementTree.tostring(root)


def with_deleted_shortcut(xml):
    gone = "<way id='77' action='delete'><nd ref='1'/><nd ref='6'/><tag k='highway' v='primary'/></way>"
    hidden = gone.replace("id='77' action='delete'", "id='78' visible='false'")
    return xml.read_text().replace("roadstar", "JOSM").replace("</osm>", f"{gone}{hidden}</osm>").encode()


def as_json(xml, geometry=False):
    root, elements = ElementTree.parse(xml).getroot(), []
    places = {
        int(node.get("id")): {axis: float(node.get(axis)) for axis in ("lon", "lat")} for node in root.iter("node")
    }
    for item in root:
        element = {
            "type": item.tag,
            "id": int(item.get("id")),
            "tags": {tag.get("k"): tag.get("v") for tag in item.iter("tag")},
        }
        if item.tag == "node":
            element |= places[element["id"]]
        elif item.tag == "way":
            element["nodes"] = [int(node.get("ref")) for node in item.iter("nd")]
            element |= {"geometry": [places[node] for node in element["nodes"]]} if geometry else {}
        else:
            element["members"] = [member.attrib | {"ref": int(member.get("ref"))} for member in item.iter("member")]
        elements += [element] * bool(element["tags"] or not geometry)
    return json.dumps({"elements": elements[::-1]}).encode()


def replacing(old, new):
    def save(xml):
        assert old in xml.read_bytes()
        return xml.read_bytes().replace(old, new)

    return save


def in_encoding(encoding, declared=None):
    def save(xml):
        return xml.read_text().replace("utf-8", declared or encoding).encode(encoding, "xmlcharrefreplace")

    return save


def with_overpass_extras(xml):
    """What `out geom`, `out center`, `out bb`, `out count` and areas add."""
    root = ElementTree.fromstring(with_coordinates_on_ways(xml))
    for element in [*root.iter("way"), *root.iter("relation")]:
        element.insert(0, ElementTree.Element("center", lat="1", lon="1"))
        element.insert(0, ElementTree.Element("bounds", minlat="1", minlon="1", maxlat="2", maxlon="2"))
    for member in root.iter("member"):
        ElementTree.SubElement(member, "nd", lat="1", lon="1")
    for extra in (
        "<note>ODbL</note>",
        '<meta osm_base="2026-01-01T00:00:00Z"/>',
        '<count id="0"><tag k="ways" v="5"/></count>',
        '<area id="3600000001"><tag k="highway" v="primary"/></area>',
        "<remark>runtime remark: Timeout is 25</remark>",
        '<way id="1"><center lat="1" lon="1"/><tag k="highway" v="residential"/></way>',
    ):
        root.insert(0, ElementTree.fromstring(extra))
    return ElementTree.tostring(root)


def json_with_extras(xml):
    document = json.loads(as_json(xml))
    document["elements"] += [{"type": "count", "id": 0, "tags": {"ways": "5"}}, {"type": "area"}]
    for element in document["elements"]:
        element |= {"center": {"lat": 1, "lon": 1}, "tags": element.get("tags") or None}
    return json.dumps(document).encode()


def with_note(note):
    """On a node of a road, and on one off the roads."""
    tag = b'<tag k="note" v="%b"/>' % note
    signals = b'<tag k="highway" v="traffic_signals" />'
    return lambda xml: replacing(signals, signals + tag)(xml).replace(
        b"<way ", b'<node id="99" lon="1" lat="1">%b</node><way ' % tag, 1
    )


def pbf_with(xml, key, value):
    """pyosmium writes only short strings of UTF-8, so the value takes the place of a marker afterwards."""
    path = xml.with_suffix(".raw")
    with osmium.SimpleWriter(osmium.io.File(str(path), "pbf,pbf_compression=none"), overwrite=True) as writer:
        for item in osmium.FileProcessor(xml):
            writer.add(item.replace(tags=dict(item.tags) | {key: "MARKER"}))

    def swapped(message, *numbers):
        if not numbers:
            return value if message == b"MARKER" else message
        return b"".join(
            protobuf.bytes_field(field, swapped(contents, *numbers[1:]) if field == numbers[0] else contents)
            for field, contents in protobuf.fields(message)
        )

    stream, parts = io.BytesIO(path.read_bytes()), []
    while length := int.from_bytes(stream.read(4)):
        header = dict(protobuf.fields(stream.read(length)))
        block = dict(protobuf.fields(stream.read(protobuf.varint_at(header[3], 0)[0])))[1]
        block = swapped(block, 1, 1) if header[1] == b"OSMData" else block
        blob = protobuf.number_field(2, len(block)) + protobuf.bytes_field(3, zlib.compress(block))
        header = protobuf.bytes_field(1, header[1]) + protobuf.number_field(3, len(blob))
        parts += [len(header).to_bytes(4), header, blob]
    return b"".join(parts)


def without_version(save):
    """Which pyosmium refuses."""
    return lambda xml: save(xml).replace(b' version="0.6"', b"")


SAVED_AS = {
    "map.osm.pbf": as_pbf,
    "misnamed.osm": as_pbf,
    "map.osm.gz": lambda xml: gzip.compress(xml.read_bytes()),
    "map.osm.bz2": lambda xml: bz2.compress(xml.read_bytes()),
    "interpreter": lambda xml: xml.read_bytes(),
    "-dash.osm": lambda xml: xml.read_bytes(),
    "backwards.osm": lambda xml: reordered(xml, reversed),
    "twice.osm": lambda xml: reordered(xml, lambda elements: elements * 2),
    "negative.osm": lambda xml: re.sub(rb' (id|ref)="', rb' \1="-', xml.read_bytes()),
    "large-ids.osm": lambda xml: re.sub(rb' (id|ref)="', rb' \1="9007199254740993', xml.read_bytes()),
    "windows.osm": lambda xml: b"\xef\xbb\xbf" + xml.read_bytes().replace(b"><", b">\r\n<"),
    "utf16.osm": lambda xml: xml.read_text().replace("utf-8", "utf-16").encode("utf-16"),
    "geom.osm": with_coordinates_on_ways,
    "josm.osm": with_deleted_shortcut,
    "map.json": as_json,
    "geom.json": lambda xml: as_json(xml, geometry=True),
    "map.json.gz": lambda xml: gzip.compress(as_json(xml)),
    "utf16.json": lambda xml: as_json(xml).decode().encode("utf-16"),
    "extras.json": json_with_extras,
    "bad-byte.json": lambda xml: as_json(xml).replace(b'"elements"', b'"copyright": "caf\xe9\t", "elements"'),
    "version-1.osm": replacing(b'version="0.6"', b'version="1"'),
    "no-version.osm.bz2": lambda xml: bz2.compress(replacing(b' version="0.6"', b"")(xml)),
    "no-version-backwards.osm": without_version(lambda xml: reordered(xml, reversed)),
    "no-version-twice.osm": without_version(lambda xml: reordered(xml, lambda elements: elements * 2)),
    "no-version-josm.osm": without_version(with_deleted_shortcut),
    "utf16-josm.osm": lambda xml: with_deleted_shortcut(xml).decode().replace("utf-8", "utf-16").encode("utf-16"),
    "overpass.osm": with_overpass_extras,
    "blank-first-line.osm": lambda xml: b"\n" + xml.read_bytes(),
    "doctype.osm": replacing(b"<osm ", b'<!DOCTYPE osm [<!ENTITY x "y">]><osm '),
    "windows-1252.osm": in_encoding("windows-1252"),
    "shift-jis.osm": in_encoding("Shift_JIS"),
    "utf32.osm": in_encoding("utf-32"),
    "utf16-says-utf8.osm": in_encoding("utf-16", declared="utf-8"),
    "utf8-says-utf16.osm": in_encoding("utf-8", declared="utf-16"),
    "odd-metadata.osm": replacing(b" id=", b' timestamp="2020-01-01 10:00" uid="" version="1.0" visible="True" id='),
    "odd-bounds.osm": replacing(b"<node ", b'<bounds minlat="" minlon="west"/><node '),
    "many-digits.osm": lambda xml: re.sub(rb'( lon="[\d.]+)', rb"\g<1>" + b"0" * 40, xml.read_bytes()),
    "foreign-child.osm": replacing(b"</way>", b"<extensions><nd ref='6'/></extensions></way>"),
    "tags-around-nodes.osm": lambda xml: re.sub(rb"(<way [^>]*>)", rb'\1<tag k="lit" v="no"/>', xml.read_bytes()),
    "tags-between-nodes.osm": replacing(b"/><nd ", b'/><tag k="lit" v="no"/><nd '),
    "unknown-editor.osm": lambda xml: with_deleted_shortcut(xml).replace(b"JOSM", b"x" * 100_000),
    "long-tag.osm": with_note(b"x" * 3000),
    "bad-byte.osm": with_note(b"caf\xe9"),
    "control-characters.osm": with_note(b"\x0b &#x1b; &#55357;&#56832;"),
    "bad-byte.pbf": lambda xml: pbf_with(xml, "note", b"caf\xe9"),
    "bad-byte-and-space.pbf": lambda xml: pbf_with(xml, "note", b"IRM\xc3 ,\0"),
    "long-tag.pbf": lambda xml: pbf_with(xml, "note", "é".encode() * 3000),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_form_reads_alike(block, tmp_path, name):
    (tmp_path / name).write_bytes(SAVED_AS[name](block.file))
    build(tmp_path / name, tmp_path / "graph")
    route = Router.open(tmp_path / "graph").route([block["f"], block["a"]])
    assert block.spell(route) == "fdecba"
    assert route.duration_s == block.trip("f", "a").duration_s
    assert route.waypoints[1].name == NAME


@pytest.mark.parametrize("form", ["pbf", "xml"])
def test_a_bad_byte_in_a_name_costs_only_that_character(draw, tmp_path, form):
    town, name = draw("a---b", {"ab": {"name": "MARKER"}}), "São Gonçalo".encode("latin-1")
    contents = pbf_with(town.file, "name", name) if form == "pbf" else replacing(b"MARKER", name)(town.file)
    (tmp_path / "map").write_bytes(contents)
    route = Router.open(build(tmp_path / "map", tmp_path / "graph")).route([town["a"], town["b"]])
    assert route.waypoints[0].name == "S\ufffdo Gon\ufffdalo"


@pytest.mark.parametrize("save", [as_pbf, lambda xml: pbf_with(xml, "note", b"x" * 300), Path.read_bytes])
def test_a_plain_file_is_read_as_it_lies_by_pyosmium(block, tmp_path, monkeypatch, save):
    monkeypatch.delattr("roadstar_preprocessing.readers.pbf._mended")
    monkeypatch.delattr("roadstar_preprocessing.readers.osm_xml._elements")
    (tmp_path / "map").write_bytes(save(block.file))
    assert read_manifest(build(tmp_path / "map", tmp_path / "graph")).ways == 5


def test_a_pipe_is_named_for_what_it_is(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(MapError, match="is a pipe"):
        build(tmp_path / "pipe", tmp_path / "graph")


def without_node_ids(xml):
    return re.sub(rb'<nd ref="\d+"', b"<nd", with_coordinates_on_ways(xml))


def with_unknown_feature(xml):
    block = protobuf.bytes_field(1, protobuf.bytes_field(4, b"FancyNodes"))
    header = protobuf.bytes_field(1, b"OSMHeader") + protobuf.number_field(3, len(block))
    return len(header).to_bytes(4) + header + block


def zeroed(contents):
    return contents[:-40] + bytes(20) + contents[-20:]


def history(xml):
    return re.sub(rb'(<way id="1")(.*?</way>)', rb'\1 version="1"\2\1 version="2"\2', xml.read_bytes())


BROKEN = {
    "empty.osm.pbf": (lambda xml: b"", "is empty"),
    "cut.osm.pbf": (lambda xml: as_pbf(xml)[:-20], "truncated"),
    "cut.osm": (lambda xml: xml.read_bytes()[:-30], "truncated"),
    "cut.osm.gz": (lambda xml: gzip.compress(xml.read_bytes())[:-30], "truncated"),
    "cut.osm.bz2": (lambda xml: bz2.compress(xml.read_bytes())[:-30], "truncated"),
    "cut.json": (lambda xml: as_json(xml)[:-30], "truncated"),
    "cut-between-ways.osm": (without_version(lambda xml: xml.read_bytes().rpartition(b"<way")[0]), "truncated"),
    "cut-between-elements.json": (lambda xml: as_json(xml)[:-2], "truncated"),
    "cut-bad-byte.pbf": (lambda xml: pbf_with(xml, "note", b"\xe9")[:-20], "truncated"),
    "zeroed.osm": (lambda xml: zeroed(xml.read_bytes()), "damaged"),
    "zeroed.pbf": (lambda xml: zeroed(as_pbf(xml)), "damaged"),
    "future.pbf": (with_unknown_feature, "cannot be read.*Fancy"),
    "ampersand.osm": (replacing(b"&amp;", b"&"), "not well-formed XML.*line 2"),
    "two-in-one.osm": (lambda xml: xml.read_bytes() * 2, "not well-formed XML"),
    "two-in-one.json": (lambda xml: as_json(xml) * 2, "not valid JSON"),
    "martian.osm": (replacing(b"utf-8", b"martian"), "encoding martian"),
    "lettered.osm": (replacing(b'<way id="1"', b'<way id="w1"'), "the id 'w1'"),
    "projected.osm": (replacing(b'lon="10.', b'lon="5710.'), "not a longitude and a latitude"),
    "tags-geom.osm": (without_node_ids, "out body geom"),
    "no-version-tags-geom.osm": (without_version(without_node_ids), "out body geom"),
    "no-version-history.osm": (without_version(history), "history file"),
    "timeout-utf16.osm": (lambda xml: "<osm><remark>runtime error</remark></osm>".encode("utf-16"), "incomplete"),
    "cut.graphml": (lambda xml: b"<graphml><graph>", "truncated"),
    "page.osm.pbf": (lambda xml: b"<!DOCTYPE html>\n<html><h1>404 Not Found</h1></html>", "HTML page"),
    "change.osc.gz": (lambda xml: gzip.compress(b'<osmChange version="0.6"></osmChange>'), "change file"),
    "history.osm": (history, "history file"),
    "map.osh.pbf": (as_pbf, "history file"),
    "noise.pbf": (lambda xml: bytes(range(256)), "not a map"),
    "shapes.zip": (lambda xml: b"PK\x03\x04", "ZIP archive"),
    "map.geojson": (lambda xml: b'{"type": "FeatureCollection"}', "GeoJSON will not do"),
    "odd.json": (lambda xml: b'{"elements": [{"type": "way"}]}', "not Overpass JSON"),
    "timeout.json": (
        lambda xml: b'{"elements": [], "remark": "runtime error: Query timed out"}',
        "incomplete.*timed out",
    ),
    "timeout.osm": (
        lambda xml: b'<osm version="0.6" generator="Overpass API"><remark>runtime error: out of memory</remark></osm>',
        "incomplete",
    ),
    "rivers.osm": (lambda xml: xml.read_bytes().replace(b"highway", b"waterway"), "has no roads"),
    "paths.osm": (
        lambda xml: xml.read_bytes().replace(b"residential", b"footway"),
        "no roads that the car profile may use",
    ),
    "no-nodes.osm": (lambda xml: reordered(xml, lambda elements: elements[6:]), "lack their nodes"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_file_that_is_no_usable_map_is_named_for_what_it_is(block, tmp_path, name):
    save, words = BROKEN[name]
    (tmp_path / name).write_bytes(save(block.file))
    with pytest.raises(MapError, match=f"{name}.*{words}") as refusal:
        build(tmp_path / name, block.directory)
    assert ("or damaged" in str(refusal.value)) == (words in ("truncated", "damaged"))
    assert Router.open(block.directory).route([block["a"], block["b"]]).distance_m > 0


def test_a_history_file_is_known_by_its_header(block, tmp_path):
    header = osmium.io.Header()
    header.has_multiple_object_versions = True
    with osmium.SimpleWriter(tmp_path / "old.osh.pbf", header=header) as writer:
        osmium.apply(block.file, writer)
    with pytest.raises(MapError, match="history file"):
        build((tmp_path / "old.osh.pbf").rename(tmp_path / "old.pbf"), tmp_path / "graph")
