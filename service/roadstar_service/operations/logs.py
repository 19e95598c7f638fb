"""Logs as JSON, one object a line on stderr. They hold no coordinates unless asked to."""

import json
import logging
import os
import re
import select
import sys
import time
from collections import deque
from datetime import UTC, datetime
from typing import TypeAlias

import orjson
from starlette.types import Scope

from roadstar_service.http.bodies import BODY_START_KEY

# An endpoint, a status, seconds, an error's code and a request's id. A named tuple would cost each request more.
Outcome: TypeAlias = tuple[str, int, float, str | None, str]

_API_KEY = re.compile(r"api_key=[^&]*")
_LOGGED_CHARACTERS = 2000
_MAX_WAITING_LINES = 100_000


def _line(entry: dict[str, object]) -> bytes:
    line = orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE)
    # Some readers end a line at certain other characters, and terminals obey some. JSON's escapes are safe in all.
    return line if line.isascii() else json.dumps(orjson.loads(line), separators=(",", ":")).encode() + b"\n"


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = super().format(record).encode(errors="replace").decode()
        moment = datetime.fromtimestamp(record.created, UTC)
        entry = {"time": moment, "level": record.levelname.lower(), "pid": os.getpid(), "message": message}
        return _line(entry).decode().rstrip()


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("roadstar").setLevel(logging.INFO)


class AccessLog:
    """Requests only queue their entries, so a slow reader of the log cannot slow them."""

    def __init__(self, *, with_coordinates: bool) -> None:
        self._with_coordinates = with_coordinates
        self._waiting: deque[tuple[float, str, Outcome, dict[str, str]]] = deque(maxlen=_MAX_WAITING_LINES)

    def add(self, method: str, outcome: Outcome, scope: Scope | None) -> None:
        asked = _what_was_asked(scope) if self._with_coordinates and scope else {}
        self._waiting.append((time.time(), method, outcome, asked))

    def flush(self) -> None:
        pid = os.getpid()
        batch = bytearray()
        for _ in range(len(self._waiting)):
            moment, method, (endpoint, status, seconds, code, request_id), asked = self._waiting.popleft()
            fields = {
                "time": datetime.fromtimestamp(moment, UTC),
                "level": "info",
                "pid": pid,
                "method": method,
                "endpoint": endpoint,
                "status": status,
                "duration_ms": int(seconds * 1e6) / 1e3,
            }
            if code:
                fields["code"] = code
            if request_id:
                fields["request_id"] = request_id.encode("latin-1").decode(errors="replace")
            line = _line(fields | asked if asked else fields)
            if len(batch) + len(line) > select.PIPE_BUF:  # A write up to this size never mixes with another worker's.
                _write(batch)
                batch.clear()
            batch += line
        _write(batch)


def _what_was_asked(scope: Scope) -> dict[str, str]:
    query = _API_KEY.sub("api_key=", scope["query_string"][:_LOGGED_CHARACTERS].decode(errors="replace"))
    target = f"{scope['path']}?{query}"
    body_start = scope.get(BODY_START_KEY, b"")
    return {"target": target[:_LOGGED_CHARACTERS], "body": body_start.decode(errors="replace")}


def _write(lines: bytearray) -> None:
    sys.stderr.buffer.write(lines)
    sys.stderr.buffer.flush()
