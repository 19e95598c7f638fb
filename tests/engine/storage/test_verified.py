"""Here every graph counts as large."""

import json
import os
import shutil
import time

import pytest

from roadstar import GraphError, Router
from roadstar.storage import files, verified
from roadstar.storage.reading import open_graph

SHORTCUTS = "indexes/car/time/shortcuts/link.npy"


@pytest.fixture
def large(draw, monkeypatch):
    monkeypatch.setattr(verified, "ALWAYS_COMPARED_BYTES", 0)
    monkeypatch.setattr(files, "COARSEST_TIME_NS", 0)
    return draw("a---b---c", ["abc"])


@pytest.fixture
def compared(large, monkeypatch):
    paths, checksum = [], files._checksum
    monkeypatch.setattr(files, "_checksum", lambda path: paths.append(path) or checksum(path))
    return paths


def test_what_was_just_built_is_not_read_again_unless_that_is_asked(large, compared):
    Router.open(large.directory)
    assert compared == []
    open_graph(large.directory, checksums=True)
    assert len(compared) == len(large.manifest.files)


def test_a_copy_is_read_once(large, compared, tmp_path):
    copy = shutil.copytree(large.directory, tmp_path / "copy")
    for _ in range(2):
        Router.open(copy)
        assert len(compared) == len(large.manifest.files)


def test_damage_is_found_even_if_the_size_and_the_time_are_kept(large):
    path = large.directory / large.manifest.folder / SHORTCUTS
    before = path.stat()
    time.sleep(0.02)  # A file's times come from a coarse clock.
    path.write_bytes(path.read_bytes()[:-24] + b"\x7f" * 24)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(GraphError, match=r"link\.npy does not match its checksum"):
        Router.open(large.directory)


def test_a_file_too_new_for_its_time_to_tell_is_read_each_time(large, compared, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "COARSEST_TIME_NS", 10**12)
    copy = shutil.copytree(large.directory, tmp_path / "copy")
    Router.open(copy)
    Router.open(copy)
    assert len(compared) == 2 * len(large.manifest.files)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda manifest: manifest["files"].pop(SHORTCUTS), r"link\.npy has no checksum"),
        (lambda manifest: manifest["files"][SHORTCUTS].update(crc32=1), "does not match its checksum"),
        (lambda manifest: manifest["profiles"]["car"].update(vertices=1), "not as they were built"),
        (lambda manifest: manifest["profiles"]["car"]["bounds"]["time"].update(cost_per_metre=9), "not as they were"),
        (lambda manifest: (manifest.pop("crc32"), manifest["profiles"]["car"].update(arcs=99)), "not as they were"),
    ],
)
def test_the_manifest_is_not_trusted_either(large, edit, words):
    path = large.directory / "manifest.json"
    manifest = json.loads(path.read_bytes())
    edit(manifest)
    path.write_text(json.dumps(manifest))
    with pytest.raises(GraphError, match=words):
        Router.open(large.directory)
