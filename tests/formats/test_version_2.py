"""What release 2 stored still opens, with every layer. Never make `version-2.tar.xz` again."""

import json
import tomllib

import pytest

from roadstar import InvalidRequestError, NoRouteError, Router
from roadstar.storage.manifest import MANIFEST_NAME, read_manifest
from roadstar.verification.checks import verify
from roadstar_preprocessing import build
from roadstar_preprocessing.profiles.schema import Profile
from tests.formats.answers import answer, routers, stored, unpacked

LAYERS = ["clock rules", "elevation", "time zones", "typical speeds"]
OWN_PROFILES = ["van", "cargo-bike"]


@pytest.fixture
def sample(tmp_path):
    return unpacked("version-2", tmp_path)


def cases_about(sample, subject):
    return [case for case in stored(sample / "cases.json") if case["subject"] == subject]


def holds(whole, part):
    """Whether it has all keys of the part, at any depth, with the same values."""
    if not isinstance(part, dict):
        return whole == part
    return all(key in whole and holds(whole[key], value) for key, value in part.items())


def test_a_stored_graph_and_its_traffic_give_the_same_answers(sample):
    assert len(list(verify(sample / "graph"))) == 13
    assert read_manifest(sample / "graph").layers == LAYERS
    both = routers(sample)
    for case in stored(sample / "cases.json"):
        assert [answer(router, case["request"]) for router in both] == case["answers"], case["request"]


@pytest.mark.parametrize("layer", LAYERS)
def test_the_answers_would_show_the_loss_of_a_layer(sample, layer):
    manifest = stored(sample / "graph" / MANIFEST_NAME)
    manifest["layers"].remove(layer)
    (sample / "graph" / MANIFEST_NAME).write_text(json.dumps(manifest), encoding="utf-8")
    router = Router.open(sample / "graph")

    def differs(case):
        try:
            return answer(router, case["request"]) != case["answers"][0]
        except (InvalidRequestError, NoRouteError):
            return True

    assert any(map(differs, cases_about(sample, layer)))


def test_a_stored_graph_with_one_metric_and_no_landmarks_gives_the_same_answers(sample):
    assert len(list(verify(sample / "time-only"))) == 3
    router, cases = Router.open(sample / "time-only"), stored(sample / "time-only.json")
    assert [answer(router, case["request"]) for case in cases] == [case["answer"] for case in cases] != []
    with pytest.raises(InvalidRequestError, match="built without distance"):
        router.route(**cases[0]["request"], metric="distance")
    with pytest.raises(InvalidRequestError, match="no landmarks"):
        router.route(**cases[0]["request"], heuristic="landmarks")


@pytest.mark.parametrize("name", ["car", "foot", *OWN_PROFILES])
def test_a_profile_that_a_stored_graph_holds_is_still_understood(sample, name):
    """`roadstar learn` reads it."""
    definition = read_manifest(sample / "graph").profiles[name].definition
    assert holds(Profile.model_validate(definition).model_dump(mode="json"), definition)


def test_the_files_of_profiles_still_build_and_choose_the_same_roads(sample):
    """Costs may differ, since the built-in profiles that they extend may improve."""
    files = [sample / f"{name}.toml" for name in OWN_PROFILES]
    directory = build(sample / "drawn.osm", sample / "again", profile=files, landmarks=0)
    for file in files:
        own_keys = tomllib.loads(file.read_text(encoding="utf-8"))
        del own_keys["extends"]
        assert holds(read_manifest(directory).profiles[file.stem].definition, own_keys)

    router, cases = Router.open(directory), cases_about(sample, "profiles")
    ways = [answer(router, case["request"])["ways"] for case in cases]
    assert ways == [case["answers"][0]["ways"] for case in cases] != []
