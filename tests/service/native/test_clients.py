"""Java's standard client, and clients generated from /openapi.json. Their programs are in `clients/`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.generators import GENERATORS, needs_generators
from tests.support.trips import ACROSS_TOWN

pytestmark = pytest.mark.slow

PROGRAMS = Path(__file__).with_name("clients")


@pytest.fixture
def run(tmp_path):
    path = os.pathsep.join([str(GENERATORS / "bin"), str(GENERATORS / "node_modules/.bin"), os.environ["PATH"]])

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def expected(town_server, town, tmp_path):
    (tmp_path / "openapi.json").write_bytes(town_server.get("/openapi.json").content)
    duration_s = town.route(town_server.get("/v1/info").json()["example"]).duration_s
    return {
        "durations_s": [duration_s] * 3,
        "maneuver": "depart",
        "area": "MultiPolygon",
        "code": "no_road_nearby",
        "profiles": town.profiles,
    }


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_java_s_standard_client(server, run):
    replies = run("java", PROGRAMS / "Ask.java", f"{server.url}/v1/route", json.dumps({"points": ACROSS_TOWN}))
    assert list(map(json.loads, replies.stdout.splitlines())) == [server.route(ACROSS_TOWN)] * 2


@needs_generators
def test_a_generated_python_client(town_server, run, expected, tmp_path):
    flags = ["--path", "openapi.json", "--meta", "none", "--output-path", "generated"]
    said = run("openapi-python-client", "generate", *flags).stderr
    assert said.count("WARNING") == said.count("Unsupported content")  # It knows JSON, and not CSV or GPX.
    program = shutil.copy(PROGRAMS / "ask.py", tmp_path)
    assert json.loads(run("python", program, town_server.url).stdout) == expected


@needs_generators
def test_a_generated_typescript_client(town_server, run, expected, tmp_path):
    (tmp_path / "node_modules").symlink_to(GENERATORS / "node_modules")
    run("openapi-typescript", "openapi.json", "--output", "roadstar.d.ts")
    run("tsc", "--strict", "--module", "nodenext", "--target", "es2022", shutil.copy(PROGRAMS / "ask.mts", tmp_path))
    assert json.loads(run("node", "ask.mjs", town_server.url).stdout) == expected
