"""uvicorn's HTTP protocol, with limits on what one client can make it do, and two things that ordinary clients need.

It uses private state, so uvicorn's version is capped.
"""

import asyncio
import fcntl
import termios
from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote

import httptools
from uvicorn.protocols.http.flow_control import HIGH_WATER_LIMIT, FlowControl
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from roadstar_service.errors import OverloadedError
from roadstar_service.http import problems
from roadstar_service.http.connections import MIN_PROGRESS_BYTES, Awaited, Connections, Wait, client_gone
from roadstar_service.http.holdings import FREE_BYTES
from roadstar_service.http.replies import Refusal
from roadstar_service.http.requests import MAX_URL_BYTES

CONNECTIONS_KEY = "connections"  # in the application's lifespan state
MAX_HEADER_BYTES, MAX_HEADERS = 65_536, 500

_PARSER_URL_LIMIT = 2**16 - 1
_ROUTED_PATH_BYTES = 1000
_MAX_IGNORED_BYTES = 1 << 28  # after a refusal
# A slice is too short to hold much work, whatever it holds. After a few, other connections get their turn.
_SLICE_BYTES, _SLICES_PER_TURN = 4096, 8


class _Flow(FlowControl):
    """Reading stays paused while much has yet to be parsed, whoever asks."""

    def __init__(self, transport: asyncio.Transport) -> None:
        super().__init__(transport)
        self.unparsed = bytearray()

    def resume_reading(self) -> None:
        if self.read_paused and len(self.unparsed) <= HIGH_WATER_LIMIT:
            super().resume_reading()


class _Outlet(NamedTuple):
    """All that uvicorn asks of the transport for a reply."""

    write: Callable[[bytes], None]
    is_closing: Callable[[], bool]
    close: Callable[[], None]


class BoundedProtocol(HttpToolsProtocol):
    flow: _Flow

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport)
        self.url, self.headers = b"", []
        self._gone: asyncio.Future[None] = self.loop.create_future()
        self._answering: RequestResponseCycle | None = None
        self._is_refused = False
        self._next_turn: asyncio.Handle | None = None
        self._header_bytes = 0  # since the last byte of a URL or a body, which covers trailers too
        self._body_bytes = 0
        self._ignored_bytes = 0
        self._drains = 0
        self._all: Connections = self.app_state[CONNECTIONS_KEY]
        self._all.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._all.remove(self)
        self._abandon()

    def wait(self) -> Wait | None:
        if self._is_refused:
            return Wait(Awaited.READING_OF_REFUSAL, min(self._ignored_bytes, _MAX_IGNORED_BYTES) // MIN_PROGRESS_BYTES)
        if unsent := self.transport.get_write_buffer_size():
            unsent += _queued_in_system(self.transport)
            return Wait(Awaited.READING_OF_REPLY, (self._drains, unsent // MIN_PROGRESS_BYTES))
        if self._has_whole_request() or self.flow.read_paused:
            return None
        if self._answering:
            return Wait(Awaited.REST_OF_REQUEST, (self.cycle, self._body_bytes // MIN_PROGRESS_BYTES))
        if self.scope is None:
            return Wait(Awaited.FIRST_REQUEST)
        return Wait(Awaited.REST_OF_REQUEST if self._is_in_head() else Awaited.NEXT_REQUEST, self.cycle)

    def refuse(self, refusal: Refusal) -> None:
        """Answer past the application, and end the connection."""
        if self._answering and self._answering.response_started:
            return self.drop()
        self._all.count_error(refusal.code)
        headers = [*self.server_state.default_headers, *refusal.raw_headers, (b"connection", b"close")]
        self.transport.writelines([STATUS_LINE[refusal.status_code], header_lines(headers), b"\r\n", *refusal.parts])
        return self._linger()

    def drop(self) -> None:
        self.transport.abort()

    def data_received(self, data: bytes) -> None:
        if self._is_refused:
            self._ignored_bytes += len(data)
        elif len(data) > _SLICE_BYTES or self._answering or self.flow.unparsed:
            self.flow.unparsed += data
        else:
            self._feed(data)  # as most requests come
        if self.flow.unparsed or self.flow.read_paused:
            self._parse()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._drains += 1

    def on_url(self, url: bytes) -> None:
        self._header_bytes = 0
        if len(self.url) <= MAX_URL_BYTES:  # What is longer will be refused, so the rest need not be kept.
            self.url += url

    def on_headers_complete(self) -> None:
        """VROOM sends URLs of 100 KB, and uvicorn's parser stops at 64."""
        self._header_bytes = 0
        if len(self.url) <= _PARSER_URL_LIMIT or self.parser.should_upgrade():
            super().on_headers_complete()
            return
        path, _, query = self.url.partition(b"?")
        self.url = b"/"
        self._all.holdings.release(self)  # From here on, the request holds it.
        super().on_headers_complete()  # It only schedules the application, so there is time to correct the scope.
        # Decoding all of the path would be long work, and its start is enough to find the endpoint.
        self.scope.update({"path": unquote(path[:_ROUTED_PATH_BYTES]), "raw_path": path, "query_string": query})

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        self._body_bytes += len(body)
        super().on_body(body)

    def on_response_complete(self) -> None:
        """Unlike uvicorn's, it starts no timer."""
        self._answering = None
        if self.pipeline and not self.transport.is_closing():
            self._start_asgi_task(*self.pipeline.pop())
        elif not self._is_in_head():
            self.cycle.body.clear()
            self.scope = self.cycle.scope = {}  # type: ignore[typeddict-item]  # It may be large.
        if self.flow.unparsed or self.flow.read_paused:
            self._parse()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        if not cycle.keep_alive:
            cycle.transport = _Outlet(self.transport.write, self.transport.is_closing, self._close)  # type: ignore[assignment]
        client_gone.set(self._gone)
        super()._start_asgi_task(cycle, app)

    def _should_upgrade(self) -> bool:
        """So uvicorn leaves such a request to `_decline_upgrade`."""
        return True

    def _close(self) -> None:
        if self._has_whole_request() or self.transport.is_closing():
            self.transport.close()
        else:
            self._linger()

    def _linger(self) -> None:
        """Closing on a client that still sends would make it lose the reply."""
        self._is_refused = True
        self._abandon()
        self.transport.write_eof()
        self.flow.resume_reading()

    def _is_in_head(self) -> bool:
        """uvicorn makes a new scope at a request's first byte, and a cycle for it after its last header."""
        return self.cycle is None or self.cycle.scope is not self.scope

    def _has_whole_request(self) -> bool:
        return self._answering is not None and not self._answering.more_body

    def _abandon(self) -> None:
        self.flow.unparsed.clear()
        self.pipeline.clear()
        if self._answering:
            self._answering.disconnected = True
            self._answering.message_event.set()
        if not self._gone.done():
            self._gone.set_result(None)

    def _parse(self) -> None:
        """A request that follows another waits as bytes until that one has been answered."""
        unparsed = self.flow.unparsed
        slices = 0
        while unparsed and not self._has_whole_request() and not self.transport.is_closing():
            if slices == _SLICES_PER_TURN:
                self._next_turn = self._next_turn or self.loop.call_soon(self._take_turn)
                break
            slices += 1
            piece = unparsed[:_SLICE_BYTES]
            del unparsed[:_SLICE_BYTES]
            self._feed(piece)

        if len(unparsed) > HIGH_WATER_LIMIT:
            self.flow.pause_reading()
        elif self.flow.read_paused and (self._answering is None or self._has_whole_request()):
            self.flow.resume_reading()  # Only by reading can it tell that the client has gone.

    def _take_turn(self) -> None:
        self._next_turn = None
        self._parse()

    def _feed(self, piece: bytes | bytearray) -> None:
        try:
            self.parser.feed_data(piece)
        except httptools.HttpParserUpgrade as offer:
            self._decline_upgrade(rest=piece[offer.args[0] :])
        except httptools.HttpParserError:
            self.refuse(problems.problem(400, "invalid_request", "This is not a valid HTTP/1.1 request."))
        else:
            self._header_bytes += len(piece)
            if self._header_bytes > _SLICE_BYTES or len(self.url) > FREE_BYTES:
                self._check_head()

    def _check_head(self) -> None:
        has_more_headers = self._header_bytes > _SLICE_BYTES and len(self.headers) > MAX_HEADERS
        if has_more_headers or self._header_bytes > MAX_HEADER_BYTES + _SLICE_BYTES:
            detail = f"This server takes at most {MAX_HEADERS} headers, of {MAX_HEADER_BYTES:,} bytes in all."
            self.refuse(problems.problem(431, "too_large", detail))
        elif len(self.url) > FREE_BYTES:
            try:
                self._all.holdings.hold(self, len(self.url))
            except OverloadedError as error:
                self.refuse(problems.refuse(error))

    def _decline_upgrade(self, rest: bytes | bytearray) -> None:
        """Java's client and curl offer HTTP/2. The parser then skips the body, so it reads all again with no offer."""
        headers = [(name, value) for name, value in self.headers if name != b"upgrade"]
        if len(headers) == len(self.headers):
            self.refuse(problems.problem(405, "method_not_allowed", "This server is not a proxy."))
            return
        line = b"%b %b HTTP/%b\r\n" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())
        self.flow.unparsed[:0] = line + header_lines(headers) + b"\r\n" + rest
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's own is.


def _queued_in_system(transport: asyncio.Transport) -> int:
    """It holds megabytes, so the transport's buffer alone would not show that a slow client reads. Linux tells."""
    count = array("i", [0])
    with suppress(OSError, ValueError):
        fcntl.ioctl(transport.get_extra_info("socket").fileno(), termios.TIOCOUTQ, count)
    return count[0]


def header_lines(headers: Iterable[tuple[bytes, bytes]]) -> bytes:
    return b"".join(b"%b: %b\r\n" % header for header in headers)
