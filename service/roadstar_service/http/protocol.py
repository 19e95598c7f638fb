"""uvicorn's HTTP protocol, with two changes. They use its private state, so its version is capped."""

import os
from urllib.parse import unquote

from starlette.types import Message
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from roadstar_service.http.requests import MAX_URL_BYTES

_PARSER_LIMIT = 2**16 - 1


class LongUrlProtocol(HttpToolsProtocol):
    """VROOM sends URLs of 100 KB, and uvicorn's parser stops at 64."""

    def on_url(self, url: bytes) -> None:
        if len(self.url) <= MAX_URL_BYTES:  # What is longer will be refused, so the rest need not be kept.
            self.url += url

    def on_headers_complete(self) -> None:
        if len(self.url) <= _PARSER_LIMIT:
            super().on_headers_complete()
            return
        path, _, query = self.url.partition(b"?")
        self.url = b"/"
        super().on_headers_complete()  # It only schedules the application, so there is time to correct the scope.
        self.scope.update({"path": unquote(path), "raw_path": path, "query_string": query})


class SingleWriteProtocol(LongUrlProtocol):
    """Sends the head and the body of a reply in one write, where uvicorn makes two."""

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        if self.scope["method"] != "HEAD" and not os.environ.get("NO_SINGLE"):
            vars(self.cycle)["send"] = _SingleWrite(self.cycle).send


class _SingleWrite:
    """Stands in for a cycle's `send`. It holds back the head of a reply until it has seen the start of the body."""

    def __init__(self, cycle: RequestResponseCycle) -> None:
        self._cycle = cycle
        self._head: Message | None = None
        self._is_holding = True

    async def send(self, message: Message) -> None:
        cycle = self._cycle
        if self._head is None:
            self._head = message
            return
        if self._is_holding:
            self._is_holding = False
            del cycle.send  # The two refer to each other, which would keep the request alive.
            if not message.get("more_body") and self._write(self._head, message.get("body", b"")):
                return
            await cycle.send(self._head)  # type: ignore[arg-type]
        await cycle.send(message)  # type: ignore[arg-type]

    def _write(self, head: Message, body: bytes) -> bool:
        """False where the reply needs uvicorn's care.

        Headers are not checked for line breaks, so none may come from a request unless it equals a configured one.
        """
        cycle, headers = self._cycle, head["headers"]
        if cycle.disconnected or cycle.flow.write_paused or not cycle.keep_alive:
            return False
        if (b"content-length", b"%d" % len(body)) not in headers:
            return False
        lines = b"\r\n".join(map(b": ".join, (*cycle.default_headers, *headers)))
        cycle.transport.write(b"%b%b\r\n\r\n%b" % (STATUS_LINE[head["status"]], lines, body))
        cycle.response_started = cycle.response_complete = True
        cycle.message_event.set()
        cycle.on_response()
        return True
