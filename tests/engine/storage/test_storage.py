import errno
import json
import zlib

import filelock
import numpy as np
import pytest

from roadstar import GraphError, InvalidRequestError, MapError, Router
from roadstar.storage import writing
from roadstar.storage.manifest import read_manifest
from roadstar.verification.checks import verify
from roadstar_preprocessing import Progress, build


@pytest.fixture
def built(draw):
    return draw("a---b---c\n    |   |\n    d---e", ["abc", "bdec"])


def array_file(built, name):
    return built.directory / built.manifest.folder / name


def edit_manifest(built, edit):
    path = built.directory / "manifest.json"
    manifest = json.loads(path.read_bytes())
    edit(manifest)
    path.write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda path: path.unlink(), "head.npy is missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4]), "head.npy has .* bytes"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1] + b"\x7f"), "head.npy does not match its checksum"),
    ],
)
def test_a_damaged_array_is_named(built, damage, words):
    damage(array_file(built, "base/networks/car/turns/head.npy"))
    with pytest.raises(GraphError, match=words):
        Router.open(built.directory)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda manifest: manifest.update(format_version=99, new_field=1), "format version 99, which is newer"),
        (lambda manifest: manifest.pop("profiles"), "damaged: in manifest.json, profiles"),
        (lambda manifest: manifest.update(folder="../elsewhere"), "damaged: in manifest.json, folder"),
        (lambda manifest: manifest.clear(), "another program's"),
    ],
)
def test_a_wrong_manifest_is_explained(built, edit, words):
    edit_manifest(built, edit)
    with pytest.raises(GraphError, match=words):
        Router.open(built.directory)


def test_something_that_is_no_graph_is_explained(tmp_path):
    with pytest.raises(GraphError, match="does not exist"):
        Router.open(tmp_path / "nothing")
    with pytest.raises(GraphError, match="not a graph directory"):
        Router.open(tmp_path)


@pytest.mark.parametrize(
    ("name", "spoil", "words"),
    [
        ("base/networks/car/turns/head.npy", lambda array: array.fill(10**6), "turns of car"),
        (
            "indexes/car/time/landmarks.npy",
            lambda array: array[::2].fill(60_000),
            "landmarks heuristic is not consistent",
        ),
        (
            "indexes/car/time/shortcuts/link.npy",
            lambda array: array["cost"].fill(10**6),
            "hierarchy heuristic is not consistent",
        ),
        ("indexes/car/time/shortcuts/link.npy", lambda array: array["cost"].fill(1), "hierarchy underestimates"),
    ],
)
def test_verify_finds_faults_that_checksums_cannot(built, name, spoil, words):
    path = array_file(built, name)
    spoil(np.load(path, mmap_mode="r+"))
    edit_manifest(built, lambda manifest: manifest["files"][name].update(crc32=zlib.crc32(path.read_bytes())))
    with pytest.raises(GraphError, match=words):
        list(verify(built.directory))


def test_a_rebuild_replaces_the_graph_and_open_routers_carry_on(built):
    manifest = read_manifest(build(built.file, built.directory, profile="foot"))
    assert Router.open(built.directory).profiles == ["foot"]
    assert [path.name for path in built.directory.glob("build-*")] == [manifest.folder]
    assert built.route("a", "c") == "abc"


class InterruptAt(Progress):
    def __init__(self, words):
        self.words = words

    def stage(self, name):
        if self.words in name:
            raise KeyboardInterrupt


@pytest.mark.parametrize("stage", ["Reading", "landmarks", "Saving"])
def test_an_interrupted_build_leaves_the_earlier_graph(built, stage):
    before = sorted(built.directory.rglob("*"))
    with pytest.raises(KeyboardInterrupt):
        build(built.file, built.directory, profile="foot", progress=InterruptAt(stage))
    assert sorted(built.directory.rglob("*")) == before
    assert Router.open(built.directory).profiles == ["car"]


def test_a_full_disk_is_named_and_leaves_the_earlier_graph(built, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(writing, "flush_to_disk", full)
    with pytest.raises(GraphError, match="No space left"):
        build(built.file, built.directory, profile="foot")
    assert Router.open(built.directory).profiles == ["car"]


def test_a_failed_first_build_leaves_no_folder(tmp_path):
    with pytest.raises(MapError):
        build(tmp_path / "missing.osm", tmp_path / "graph")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_a_folder_that_holds_something_else_is_left_alone(built, tmp_path, name):
    (folder := tmp_path / "mine").mkdir()
    (folder / name).write_text("{}")
    with pytest.raises(GraphError, match=f"something other than a graph .{name}"):
        build(built.file, folder)
    assert [path.name for path in folder.iterdir()] == [name]


def test_two_builds_do_not_share_a_directory(built):
    with filelock.FileLock(built.directory / ".build.lock"), pytest.raises(GraphError, match="Another build"):
        build(built.file, built.directory)


def test_a_rebuild_warns_of_what_it_takes_from_a_server(built, caplog):
    build(built.file, built.directory, profile="car,truck")
    assert caplog.text == ""
    build(built.file, built.directory, left_hand_traffic=True)
    assert "it lacks truck, which `--profile car,truck` would keep" in caplog.text
    assert "its traffic keeps left, and not right" in caplog.text


def test_a_graph_for_time_alone_is_smaller_and_says_what_it_lacks(built, tmp_path):
    lean = build(built.file, tmp_path / "lean", metrics="time", landmarks=0)
    assert read_manifest(lean).bytes < read_manifest(built.directory).bytes and len(list(verify(lean))) == 3
    router, trip = Router.open(lean), [built["a"], built["b"]]
    assert router.with_traffic([{"way": 1, "kmh": 5}]).route(trip).distance_m == built.router.route(trip).distance_m
    with pytest.raises(InvalidRequestError, match="built without distance"):
        router.route(trip, metric="distance")
    for metrics, words in [("distance", "time must be one"), ([], "time must be one"), ("time,fuel", "not 'fuel'")]:
        with pytest.raises(InvalidRequestError, match=words):
            build(built.file, tmp_path / "wrong", metrics=metrics)
