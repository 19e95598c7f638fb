"""Logs as JSON, one object a line on stderr. They hold no coordinates unless asked to."""

import logging
import os
import re
import select
import sys
import time
from collections import deque
from datetime import UTC, datetime

import orjson

from roadstar_service.exchange import Request

_API_KEY = re.compile(r"api_key=[^&]*")
_LOGGED_CHARACTERS = 2000
_MOST_WAITING_LINES = 100_000


def _line(moment: float, level: str, pid: int, fields: dict[str, object]) -> bytes:
    entry = {"time": datetime.fromtimestamp(moment, UTC), "level": level, "pid": pid, **fields}
    return orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE)


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = super().format(record).encode(errors="replace").decode()
        return _line(record.created, record.levelname.lower(), os.getpid(), {"message": message}).decode().rstrip()


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("roadstar").setLevel(logging.INFO)


class AccessLog:
    """Requests only queue their facts, so a slow reader of the log cannot slow them."""

    def __init__(self, with_coordinates: bool) -> None:
        self._with_coordinates = with_coordinates
        self._waiting: deque[tuple[float, dict[str, object]]] = deque(maxlen=_MOST_WAITING_LINES)

    def add(self, request: Request, endpoint: str, status: int, seconds: float) -> None:
        scope = request.scope
        fields = {
            "method": scope["method"],
            "endpoint": endpoint,
            "status": status,
            "duration_ms": int(seconds * 1e6) / 1e3,
        }
        if self._with_coordinates:
            query = _API_KEY.sub("api_key=", scope["query_string"].decode(errors="replace"))
            fields["target"] = f"{scope['path']}?{query}"[:_LOGGED_CHARACTERS]
            fields["body"] = request.body[:_LOGGED_CHARACTERS].decode(errors="replace")
        self._waiting.append((time.time(), fields))

    def flush(self) -> None:
        batch, pid = b"", os.getpid()
        for _ in range(len(self._waiting)):
            moment, fields = self._waiting.popleft()
            line = _line(moment, "info", pid, fields)
            if len(batch) + len(line) > select.PIPE_BUF:  # A write up to this size never mixes with another worker's.
                _write(batch)
                batch = b""
            batch += line
        _write(batch)


def _write(lines: bytes) -> None:
    sys.stderr.buffer.write(lines)
    sys.stderr.buffer.flush()
