"""What an earlier release stored still opens, whole."""

import json
import shutil
from pathlib import Path

import pytest

from roadstar.verification.checks import verify
from tests.formats.store_sample import answer, routers

RELEASED_VERSIONS = [1]


@pytest.mark.parametrize("version", RELEASED_VERSIONS)
def test_a_stored_graph_and_its_traffic_give_the_same_routes(tmp_path, version):
    shutil.unpack_archive(Path(__file__).with_name(f"version-{version}.tar.xz"), tmp_path, filter="data")
    assert len(list(verify(tmp_path / "graph"))) == 7
    cases, both = json.loads((tmp_path / "cases.json").read_text()), routers(tmp_path)
    assert sum(plain is not None and plain != jammed for plain, jammed in (case["answers"] for case in cases)) >= 5
    for case in cases:
        assert [answer(router, case["request"]) for router in both] == case["answers"], case["request"]
