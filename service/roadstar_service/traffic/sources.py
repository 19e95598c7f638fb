"""Fetching a feed's document, whole, from a file or an address."""

import io
import os
import time
from http import HTTPStatus
from pathlib import Path

from roadstar.core.errors import RoadstarError, TooLargeError
from roadstar.core.urls import is_url, public_form

_SILENCE_S, _DOWNLOAD_S = 30, 300
_BLOCK_BYTES = 1 << 16


class FeedSource:
    def __init__(self, location: str, max_bytes: int) -> None:
        self._location = location
        self._max_bytes = max_bytes
        self._etag = ""
        self.name = public_form(location) if is_url(location) else location

    def fetch(self) -> bytes | None:
        """None if there is nothing new to read yet."""
        return self._download() if is_url(self._location) else self._read_file()

    def forget(self) -> None:
        """So that the next fetch gives the document again, even if it has not changed."""
        self._etag = ""

    def _read_file(self) -> bytes | None:
        with Path(self._location).open("rb") as file:
            before = os.fstat(file.fileno())
            self._check_size(before.st_size)
            document = file.read(before.st_size)
            after = os.fstat(file.fileno())
        is_being_written = (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns)
        return None if is_being_written else document

    def _download(self) -> bytes | None:
        import requests

        deadline = time.monotonic() + _DOWNLOAD_S
        headers = {"If-None-Match": self._etag} if self._etag else {}
        with requests.get(self._location, headers=headers, stream=True, timeout=_SILENCE_S) as response:
            if response.status_code == HTTPStatus.NOT_MODIFIED:
                return None
            if response.status_code != HTTPStatus.OK:
                raise RoadstarError(f"The feed answered {response.status_code} {response.reason}.")
            self._etag = response.headers.get("ETag", "")
            document = io.BytesIO()
            for block in response.iter_content(_BLOCK_BYTES):
                document.write(block)
                self._check_size(document.tell())
                if time.monotonic() > deadline:
                    raise RoadstarError(f"The feed took longer than {_DOWNLOAD_S} s.")
        return document.getvalue()

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise TooLargeError(f"The feed is larger than the limit of {self._max_bytes:,} bytes.")
