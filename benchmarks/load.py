"""Loading a server with wrk, from the other core."""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import orjson

from benchmarks.servers import CLIENT_CORE

Trips = list[list[tuple[float, float]]]


class Load(NamedTuple):
    per_second: float
    p50_ms: float
    p99_ms: float

    def __str__(self) -> str:
        return f"{self.per_second:,.0f}/s, p50 {self.p50_ms:.1f} ms, p99 {self.p99_ms:.1f} ms"


def osrm_routes(trips: Trips, query: str = "") -> list[str]:
    return [f"GET /route/v1/driving/{';'.join(f'{lon},{lat}' for lon, lat in trip)}{query}" for trip in trips]


def native_routes(trips: Trips) -> list[str]:
    return [f"POST /v1/route {orjson.dumps({'points': trip}).decode()}" for trip in trips]


def wrk(url: str, requests: list[str], seconds: int = 2, connections: int = 8, api_key: str = "") -> Load:
    with tempfile.NamedTemporaryFile("w") as file:
        print(*requests, sep="\n", file=file, flush=True)
        command = ["taskset", "-c", str(CLIENT_CORE), "wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-T10s"]
        command += ["-H", f"X-API-Key: {api_key}"] * bool(api_key)
        command += ["-s", str(Path(__file__).with_name("wrk.lua")), url, "--", file.name]
        *figures, failures = map(float, subprocess.check_output(command, text=True).splitlines()[-1].split())
    if failures:
        raise RuntimeError(f"{failures:.0f} requests to {url} failed")
    return Load(*figures)
