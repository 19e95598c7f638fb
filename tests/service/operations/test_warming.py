import os
import shutil

import pytest

from tests.support.live_server import eventually, live_server
from tests.support.trips import ACROSS_TOWN

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("rare", ["*_dilate*", "*intersections._write_steps*", "*osrm_steps._write_steps*"])
def test_a_server_answers_while_other_processes_compile_what_it_lacks(town_directory, tmp_path, rare):
    kernels = tmp_path / "kernels"
    shutil.copytree(os.environ["ROADSTAR_KERNEL_DIR"], kernels, ignore=shutil.ignore_patterns(rare, "*.tmp.*"))
    with live_server(town_directory, kernel_dir=kernels) as server:
        assert server.route(ACROSS_TOWN)["distance_m"] > 0
        eventually(lambda: list(kernels.rglob(rare)), seconds=60)
        assert not server.has_logged("Compiling kernels")
        assert server.post("/v1/isochrone", json={"point": ACROSS_TOWN[0], "limits_s": [60]}).json()["features"]
