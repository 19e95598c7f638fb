"""A later format adds to a stored named tuple, a record or a graph's layers, and an earlier one still opens."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from roadstar import InvalidRequestError, Router
from roadstar.core.arrays import record_type
from roadstar.graph.roads import Points, Texts, Ways
from roadstar.storage.manifest import read_manifest
from roadstar.storage.parts import File, Folder, PartReader, PartWriter
from roadstar.storage.reading import open_graph
from roadstar.storage.schema import GRAPH_SCHEMAS, SCHEMA
from roadstar.storage.writing import GraphWriter


class Heights(NamedTuple):
    metres: np.ndarray


class LaterRoads(NamedTuple):
    points: Points
    ways: Ways
    texts: Texts
    heights: Heights | None = None


HEIGHTS = Folder("heights", Heights, {"metres": File("height", np.int16)}, layer="hills")
LATER_ROADS = replace(SCHEMA.roads, kind=LaterRoads, fields={**SCHEMA.roads.fields, "heights": HEIGHTS})


@pytest.fixture
def street(draw):
    return draw("a---b", ["ab"])


@pytest.fixture
def later_release(monkeypatch):
    """Its source has a new field, which only the next version of the format stores."""
    version = max(GRAPH_SCHEMAS)
    monkeypatch.setitem(GRAPH_SCHEMAS, version, SCHEMA._replace(roads=replace(SCHEMA.roads, kind=LaterRoads)))
    monkeypatch.setitem(GRAPH_SCHEMAS, version + 1, SCHEMA._replace(roads=LATER_ROADS))
    monkeypatch.setattr("roadstar.storage.manifest.FORMAT_VERSION", version + 1)
    return version + 1


def test_a_new_field_leaves_an_earlier_graph_whole(street, later_release):
    assert open_graph(street.directory).roads.heights is None
    assert Router.open(street.directory).route([street["a"], street["b"]]) == street.trip("a", "b")
    with pytest.raises(InvalidRequestError, match=r"heights: this graph has no hills\. Build it again"):
        street.manifest.require_layer("hills", "heights")


@pytest.mark.parametrize("heights", [None, Heights(np.array([3, 4], np.int16))])
def test_an_optional_layer_is_listed_and_read_only_where_it_was_written(street, later_release, heights):
    writer = GraphWriter(street.directory)
    writer.root = street.directory / street.manifest.folder
    writer.write(replace(HEIGHTS, name="base/roads/heights"), heights)
    changes = {"format_version": later_release, "layers": sorted(writer.layers)}
    writer.commit(street.manifest.model_copy(update=changes | {"files": street.manifest.files | writer.files}))

    found = open_graph(street.directory).roads.heights
    assert read_manifest(street.directory).layers == (["hills"] if heights else [])
    assert (found and found.metres.tolist()) == (heights and [3, 4])


def test_a_field_that_the_schema_lacks_is_not_dropped_silently(street, tmp_path):
    with pytest.raises(TypeError, match="no place for heights of LaterRoads"):
        PartWriter(tmp_path).write(SCHEMA.roads, LaterRoads(*open_graph(street.directory).roads))


def test_an_array_of_another_type_is_neither_written_nor_read(tmp_path):
    with pytest.raises(TypeError, match="holds 1-d float32, not 1-d int32"):
        PartWriter(tmp_path).write(File("cost", np.int32), np.ones(2, np.float32))
    np.save(tmp_path / "cost.npy", np.ones(2, np.float32))
    with pytest.raises(ValueError, match="holds 1-d float32, not 1-d int32"):
        PartReader(tmp_path).read(File("cost", np.int32))


def test_records_come_back_aligned_and_with_zero_in_a_new_field(tmp_path):
    stored, grown = record_type(id=np.int64), record_type(id=np.int64, source=np.int64)
    PartWriter(tmp_path).write(File("reports", stored), np.array([(7,)], stored))
    assert PartReader(tmp_path).read(File("reports", stored, record=stored)).dtype.isalignedstruct
    assert PartReader(tmp_path).read(File("reports", stored, record=grown)).tolist() == [(7, 0)]


def test_the_manifest_holds_each_profile_as_it_was_built(draw, tmp_path):
    (tmp_path / "slow.toml").write_text('extends = "car"\n[speeds]\nresidential = 7')
    definition = draw("a---b", ["ab"], profile=tmp_path / "slow.toml").manifest.profiles["slow"].definition
    assert (definition["speeds"]["residential"], definition["vehicle"]["height_m"]) == (7, 1.7)
