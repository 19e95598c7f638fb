"""uvicorn's HTTP protocol, with one change. It uses private state, so uvicorn's version is capped."""

from urllib.parse import unquote

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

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
