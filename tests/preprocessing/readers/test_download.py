import pytest

from roadstar import MapError
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import Progress, build
from tests.support.web_server import web_server


class Recorder(Progress):
    def downloaded(self, done_bytes, total_bytes):
        self.latest = done_bytes, total_bytes


def test_a_download_reports_progress_and_is_kept_until_it_changes(draw, tmp_path):
    small, large = draw("a---b", ["ab"]).file.read_bytes(), draw("a---b---c", ["ab", "bc"]).file.read_bytes()
    with web_server({"/town.osm": small}) as server:
        url = f"{server.url}/town.osm?token=secret"
        manifest = read_manifest(build(url, tmp_path / "graph", progress=(progress := Recorder())))
        assert progress.latest == (len(small), len(small))
        assert manifest.source == f"{server.url}/town.osm"
        assert read_manifest(build(url, tmp_path / "graph")).ways == 1
        server.files["/town.osm"] = large
        assert read_manifest(build(url, tmp_path / "graph")).ways == 2
        assert server.statuses == [200, 304, 200]
    assert read_manifest(build(url, tmp_path / "graph")).ways == 2


def test_a_failed_download_says_why_and_is_not_kept(draw, tmp_path):
    with web_server({"/town.osm": draw("a---b", ["ab"]).file.read_bytes()}) as server:
        with pytest.raises(MapError, match="answered 404"):
            build(f"{server.url}/other.osm", tmp_path / "graph")
        server.withheld_bytes = 10
        with pytest.raises(MapError, match="broke off"):
            build(f"{server.url}/town.osm", tmp_path / "graph")
    with pytest.raises(MapError, match="could not be reached"):
        build(f"{server.url}/town.osm", tmp_path / "graph")
