"""The files under docker/ name settings, paths and ports as text. These tests keep them in step with the product."""

import asyncio
import re
import tomllib
from pathlib import Path, PurePosixPath

import httpx
import pytest
import yaml
from typer.main import get_command

from roadstar.core import folders
from roadstar.core.compiling import cache
from roadstar.engine import Engine
from roadstar.storage.manifest import MANIFEST_NAME
from roadstar_cli.main import app
from roadstar_service.app import create_app
from roadstar_service.settings import PREFIX, Settings

ROOT = Path(__file__).parents[2]
DOCKER = ROOT / "docker"
DOCKERFILE = (DOCKER / "Dockerfile").read_text()
IMAGE_VARIABLES = dict(re.findall(r"(ROADSTAR_\w+)=(\S+)", DOCKERFILE))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
COMPOSE = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]
MANIFESTS = {path.name: yaml.safe_load(path.read_text()) for path in (DOCKER / "kubernetes").iterdir()}
SERVER_POD = MANIFESTS["deployment.yaml"]["spec"]["template"]
BUILD_POD = MANIFESTS["job.yaml"]["spec"]["template"]
(SERVER,) = SERVER_POD["spec"]["containers"]
(BUILDER,) = BUILD_POD["spec"]["containers"]


def test_every_variable_is_one_that_roadstar_reads():
    variable = re.compile(r"ROADSTAR_[A-Z_]+")
    known = {PREFIX + name.upper() for name in Settings.model_fields}
    known |= {name for module in (folders, cache) for name in variable.findall(Path(module.__file__).read_text())}
    files = [ROOT / "docs/containers.md", *(path for path in DOCKER.rglob("*") if path.is_file())]
    used = {name for path in files if path.suffix != ".pyc" for name in variable.findall(path.read_text())}
    assert "ROADSTAR_GRAPH" in used
    assert used <= known


def test_probes_name_paths_that_answer_without_a_key(town_directory):
    paths = {SERVER[probe]["httpGet"]["path"] for probe in ("startupProbe", "readinessProbe", "livenessProbe")}
    paths.add(SERVER_POD["metadata"]["annotations"]["prometheus.io/path"])
    paths.add(re.search(r'"GET", "(.+)"', (DOCKER / "check_health.py").read_text())[1])
    service = create_app(town_directory, Engine.open(town_directory), Settings(api_keys="secret", access_log=False))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(service), base_url="http://pod")
    assert {path: asyncio.run(client.get(path)).status_code for path in paths} == dict.fromkeys(paths, 200)


def test_all_agree_on_the_port():
    port = IMAGE_VARIABLES["ROADSTAR_PORT"]
    (declared,) = SERVER["ports"]
    assert f"\nEXPOSE {port}\n" in DOCKERFILE
    assert COMPOSE["server"]["ports"][0].endswith(f":{port}")
    assert str(declared["containerPort"]) == SERVER_POD["metadata"]["annotations"]["prometheus.io/port"] == port
    assert MANIFESTS["service.yaml"]["spec"]["ports"][0]["targetPort"] == declared["name"]


def test_the_build_commands_use_real_options():
    real = {name for parameter in get_command(app).commands["build"].params for name in parameter.opts}
    for command in (" ".join(COMPOSE["build-graph"]["command"]), BUILDER["command"][-1]):
        used = set(re.findall(r" (--?[a-z-]+)", command.partition("build")[2]))
        assert used
        assert used <= real


def test_pods_look_for_the_file_that_commits_a_graph():
    for container in (BUILDER, *SERVER_POD["spec"]["initContainers"]):
        assert f'"$ROADSTAR_GRAPH/{MANIFEST_NAME}"' in container["command"][-1]


def test_a_drain_ends_before_the_container_is_killed():
    settings = Settings(**{entry["name"].removeprefix(PREFIX).lower(): entry["value"] for entry in SERVER["env"]})
    assert SERVER_POD["spec"]["terminationGracePeriodSeconds"] > settings.drain_delay_s + settings.drain_timeout_s
    assert int(COMPOSE["server"]["stop_grace_period"].removesuffix("s")) > settings.drain_timeout_s


@pytest.mark.parametrize(
    ("container", "service", "variable"),
    [(SERVER, "server", "ROADSTAR_STATE_DIR"), (BUILDER, "build-graph", "ROADSTAR_CACHE_DIR")],
)
def test_what_is_written_has_a_volume(container, service, variable):
    needed = {"/tmp", IMAGE_VARIABLES[variable]}
    assert needed <= {mount["mountPath"] for mount in container["volumeMounts"] if not mount.get("readOnly")}
    assert needed <= {volume.split(":")[-1] for volume in COMPOSE[service]["volumes"] + COMPOSE[service]["tmpfs"]}


@pytest.mark.parametrize("pod", [SERVER_POD, BUILD_POD])
def test_pods_get_no_service_links_and_own_their_volumes(pod):
    assert pod["spec"]["enableServiceLinks"] is False
    assert re.search(rf"^USER [1-9]\d*:{pod['spec']['securityContext']['fsGroup']}$", DOCKERFILE, re.MULTILINE)


def test_a_shared_volume_is_given_to_the_image_s_user_without_fs_group():
    (container,) = MANIFESTS["ownership.yaml"]["spec"]["template"]["spec"]["containers"]
    _, owner, path = container["command"]
    assert f"\nUSER {owner}\n" in DOCKERFILE
    assert {"name": "graph", "mountPath": path} in BUILDER["volumeMounts"]
    assert f"test -w {path}" in BUILD_POD["spec"]["initContainers"][0]["command"][-1]


def test_selectors_match_the_servers_and_not_the_build():
    budget = MANIFESTS["disruption-budget.yaml"]["spec"]["selector"]["matchLabels"]
    for selector in (MANIFESTS["service.yaml"]["spec"]["selector"], budget):
        assert selector.items() <= SERVER_POD["metadata"]["labels"].items()
        assert not selector.items() <= BUILD_POD["metadata"]["labels"].items()


def test_the_kustomization_lists_every_manifest_and_this_version():
    kustomization = MANIFESTS["kustomization.yaml"]
    assert {"kustomization.yaml", *kustomization["resources"]} == set(MANIFESTS)
    assert kustomization["images"][0]["newTag"] == PROJECT["project"]["version"]


def test_the_build_context_holds_all_that_is_installed():
    admitted = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    packages = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {PurePosixPath(package).parts[0] for package in packages} | {PROJECT["project"]["readme"]} <= admitted
    assert all((ROOT / name).exists() for name in admitted)
