"""Store graphs, profiles and traffic in the current formats, with the answers that they must keep giving.

Run it once for each new format version, after adding what is new to `sample_town.py`:

    python -m tests.formats.store_sample
"""

import json
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from roadstar import Router
from roadstar.storage.schema import FORMAT_VERSION
from roadstar_preprocessing import build
from tests.formats.answers import answer, archive, routers
from tests.formats.sample_town import ATTRIBUTION, PROFILES, draw_town, requests_on, traffic_on
from tests.support.live_server import ADMIN, eventually, live_server

_OF_THE_STATUS = ("version", "updated_at", "applied", "unmatched", "speeds", "last_error")


def store_sample(scratch, target):
    town, folder = draw_town(scratch), scratch / "sample"
    shutil.copytree(town.directory, folder / "graph")
    for source in (town.file, *(scratch / f"{name}.toml" for name in PROFILES)):
        shutil.copy(source, folder)
    build(town.file, folder / "time-only", metrics="time", landmarks=0, attribution=ATTRIBUTION)
    _write(folder / "traffic.json", _save_traffic(town, folder))

    both, time_only = routers(folder), Router.open(folder / "time-only")
    cases = [
        {"subject": subject, "request": request, "answers": [answer(router, request) for router in both]}
        for subject, requests in requests_on(town).items()
        for request in requests
    ]
    _write(folder / "cases.json", cases)
    plain = [case["request"] for case in cases if case["request"].keys() == {"points"}]
    _write(folder / "time-only.json", [{"request": each, "answer": answer(time_only, each)} for each in plain])
    shutil.move(shutil.make_archive(scratch / "packed", "xztar", folder), target)


def _save_traffic(town, folder):
    """By a real server. Gives what that then says of each profile."""
    fed, updates = traffic_on(town)
    _write(folder / "feed.json", fed)
    # Relative paths keep this machine's out of the sample.
    with chdir(folder), live_server("graph", admin_token="sesame", state_dir=".", traffic_feed="feed.json") as server:

        def status(profile):
            return server.get("/v1/traffic", params={"profile": profile}, headers=ADMIN).json()

        eventually(lambda: status("van")["applied"])
        for update in updates:
            server.put("/v1/traffic", json=update, headers=ADMIN).raise_for_status()
        assert server.put("/v1/traffic", content="not speeds", headers=ADMIN).is_client_error
        statuses = {profile: status(profile) for profile in town.router.profiles}
    (folder / "feed.json").unlink()
    return {profile: {key: each[key] for key in _OF_THE_STATUS} for profile, each in statuses.items()}


def _write(path, document):
    path.write_text(json.dumps(document), encoding="utf-8")


if __name__ == "__main__":
    if (path := archive(f"version-{FORMAT_VERSION}")).exists():
        sys.exit(f"{path.name} exists. The sample of a released format is never made again.")
    with tempfile.TemporaryDirectory() as temporary:
        store_sample(Path(temporary), path)
