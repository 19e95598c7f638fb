"""Tables of durations and distances over HTTP, beside osrm-routed, with one core for each server."""

import http.client
from functools import partial
from urllib.parse import urlsplit

import orjson

from benchmarks.measure import side_by_side
from benchmarks.peers import osrm
from benchmarks.reporting import report_race
from benchmarks.servers import roadstar_command, running
from benchmarks.setting import each_map, graph_of, random_points

TARGETS = {(100, 100): 6, (1000, 1000): 8}
SHAPES = {(10, 10): 200, (100, 100): 10, (1000, 1000): 3, (1, 1000): 10, (1000, 1): 10}  # and how many tables of each


def fetch(url: str, request: tuple[str, bytes | None]) -> None:
    """Time runs until the last byte has arrived. The reply is not parsed."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("POST" if request[1] else "GET", *request)
    reply = connection.getresponse()
    body = reply.read()
    connection.close()
    if reply.status != 200:
        raise RuntimeError(body[:300])


def native_request(points: list[tuple[float, float]], rows: int) -> tuple[str, bytes]:
    return "/v1/table", orjson.dumps({"sources": points[:rows], "destinations": points[rows:]})


def osrm_request(points: list[tuple[float, float]], rows: int) -> tuple[str, None]:
    sources, destinations = (";".join(map(str, numbers)) for numbers in (range(rows), range(rows, len(points))))
    coordinates = ";".join(f"{lon},{lat}" for lon, lat in points)
    query = f"sources={sources}&destinations={destinations}&annotations=duration,distance&generate_hints=false"
    return f"/table/v1/driving/{coordinates}?{query}", None


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder, dataset = graph_of(path, work), osrm.prepare(path, work)[0]
        with running(roadstar_command(folder)) as ours, running(partial(osrm.server_command, dataset)) as theirs:
            for (rows, columns), count in SHAPES.items():
                samples = [random_points(folder, rows + columns, seed) for seed in range(count)]
                asks = [(native_request(points, rows), osrm_request(points, rows)) for points in samples]
                our_s, their_s = side_by_side(
                    lambda ask: fetch(ours.url, ask[0]), lambda ask: fetch(theirs.url, ask[1]), asks, rounds=3
                )
                report_race(f"{rows} x {columns}", our_s, "OSRM", their_s, at_least=TARGETS.get((rows, columns)))
