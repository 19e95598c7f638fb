"""`roadstar serve` as users run it: a process of its own, on loopback."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

ADMIN = {"Authorization": "Bearer sesame"}


class LiveServer(httpx.Client):
    def __init__(self, process, banner, log_file):
        self.process, self.banner, self._log_file = process, banner, log_file
        self.url = re.search(r"http://[\d.:]+", banner)[0]
        super().__init__(base_url=self.url, timeout=60, trust_env=False)

    def route(self, points, **options):
        return self.post("/v1/route", json={"points": points, **options}).json()

    def on_new_connections(self, count, method, path, **request):
        """Replies from whichever workers accept."""
        return [self.request(method, path, headers={"Connection": "close"}, **request) for _ in range(count)]

    def connect(self, request=""):
        connection = socket.create_connection((self.base_url.host, self.base_url.port), timeout=20)
        connection.sendall(request.encode())
        return connection

    def raw(self, request):
        return last_words(self.connect(request))

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def has_logged(self, words):
        return any(words in line.get("message", "") for line in self.log())

    def workers(self):
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()
        return {int(pid) for pid in children if "spawn_main" in Path(f"/proc/{pid}/cmdline").read_text()}

    def log(self):
        return [json.loads(line) for line in self._log_file.read_text().splitlines() if line.startswith("{")]


@contextmanager
def live_server(*arguments, **settings):
    variables = {f"ROADSTAR_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "roadstar_cli", "serve", "--port", "0", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as scratch, (log_file := Path(scratch, "log")).open("w") as log:
        environment = os.environ | {"ROADSTAR_STATE_DIR": scratch} | variables
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            try:
                banner = process.stdout.readline() + process.stdout.readline()
                assert banner, log_file.read_text()
                with LiveServer(process, banner, log_file) as server:
                    yield server
            finally:
                process.terminate()


def raw_post(path, document):
    body = json.dumps(document)
    return f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n{body}"


def last_words(connection):
    """All that the server sends before it closes the connection, as head and body."""
    with connection:
        head, _, body = b"".join(iter(lambda: connection.recv(1 << 16), b"")).partition(b"\r\n\r\n")
    return head.decode(), body


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result
