"""Starting a server on loopback, on one core, and stopping it again."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

from benchmarks.setting import ROADSTAR

SERVER_CORE, CLIENT_CORE = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))


@dataclass
class Server:
    url: str
    process: subprocess.Popen[bytes]
    seconds_to_start: float


def roadstar_command(directory: Path, *flags: str) -> Callable[[int], Sequence[str | Path]]:
    return lambda port: [*ROADSTAR, "serve", directory, "--port", str(port), *flags]


@contextmanager
def running(
    command: Callable[[int], Sequence[str | Path]], *, pinned: bool = True, **variables: str
) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    pin = ["taskset", "-c", str(SERVER_CORE)] * pinned
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*pin, *command(port)], env=os.environ | variables, **quiet) as process:
        try:
            while True:
                try:
                    requests.get(f"http://127.0.0.1:{port}/readyz", timeout=120)
                    break
                except requests.ConnectionError:
                    if process.poll() is not None or time.perf_counter() - started > 120:
                        raise
                    time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process, time.perf_counter() - started)
        finally:
            process.terminate()


def private_megabytes(pid: int) -> float:
    """What a process adds: memory that is not a mapped file."""
    return megabytes(pid, "RssAnon")


def megabytes(pid: int, kind: str) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status[kind].removesuffix("kB")) / 1e3


def workers_of(pid: int) -> list[int]:
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [int(child) for child in children if "spawn_main" in Path(f"/proc/{child}/cmdline").read_text()]
