"""Answering the plainest requests as they arrive: with no parser, no task, no ASGI messages, and one write.

Those would take longer than a route does. Anything else, and whatever the quick lane declines, takes the usual way.
"""

import asyncio
import math
import re
from collections.abc import Callable
from typing import TypeAlias

from roadstar_service.http.connections import Awaited, Wait
from roadstar_service.http.holdings import FREE_BYTES
from roadstar_service.http.protocol import BoundedProtocol, header_lines

QUICK_LANE_KEY = "quick_lane"  # in the application's lifespan state
# From a request's folder, last path segment, query and header lines to the lines and body of a 200 reply, or None.
QuickAnswer: TypeAlias = Callable[[bytes, bytes, bytes, bytes], bytes | None]

_MAX_REQUEST_BYTES = 4096
_WHOLE_GET = re.compile(rb"GET (/\w+/v1/\w+/)([-0-9.,;]+)(?:\?([!-\"$-~]*))? HTTP/1\.1\r\n(.*)\r\n", re.DOTALL)
_HEADER_LINE = re.compile(rb"([-\w]+):([ -~]*)\r\n")
_NEED_THE_PARSER = (b"content-length", b"transfer-encoding", b"expect", b"upgrade", b"proxy-connection")


def plain_headers(lines: bytes) -> list[tuple[bytes, bytes]] | None:
    """None unless they are well formed, announce no body, and leave the connection open."""
    headers, position = [], 0
    while match := _HEADER_LINE.match(lines, position):
        name, value, position = match[1].lower(), match[2].strip(), match.end()
        if name in _NEED_THE_PARSER or (name == b"connection" and value.lower() != b"keep-alive"):
            return None
        headers.append((name, value))
    return headers if position == len(lines) else None


class QuickProtocol(BoundedProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._answer: QuickAnswer | None = self.app_state.get(QUICK_LANE_KEY)
        self._is_between_requests = True
        self._quick_answers = 0
        self._default_headers: object = None
        self._reply_start = b""
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        is_free = self._is_between_requests and not (self._answering or self._is_refused or self.flow.write_paused)
        if is_free and self._answer and len(data) <= _MAX_REQUEST_BYTES and self.deadline == math.inf:
            match = _WHOLE_GET.fullmatch(data)
            if match and not self.flow.unparsed and (reply := self._answer(*match.groups(b""))):
                return self._send(reply)
        return super().data_received(data)

    def on_message_begin(self) -> None:
        self._is_between_requests = False
        super().on_message_begin()

    def on_message_complete(self) -> None:
        self._is_between_requests = True
        super().on_message_complete()

    def wait(self) -> Wait | None:
        wait = super().wait()
        if wait and self._quick_answers and wait.awaited in (Awaited.FIRST_REQUEST, Awaited.NEXT_REQUEST):
            return Wait(Awaited.NEXT_REQUEST, (wait.progress, self._quick_answers))
        return wait

    def resume_writing(self) -> None:
        super().resume_writing()
        self._all.holdings.release(self.flow)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._all.holdings.release(self.flow)

    def _send(self, reply: bytes) -> None:
        if self._default_headers is not self.server_state.default_headers:  # They hold the date.
            self._default_headers = self.server_state.default_headers
            self._reply_start = b"HTTP/1.1 200 OK\r\n" + header_lines(self.server_state.default_headers)
        self._quick_answers += 1
        self.transport.write(self._reply_start + reply)
        if len(reply) > FREE_BYTES and self.flow.write_paused:  # The lane has checked that there is room.
            self._all.holdings.hold(self.flow, len(reply))
