"""Fetching a map from an http(s) address, once for as long as it stays the same."""

import json
import logging
import tempfile
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from roadstar.core.errors import MapError
from roadstar.core.urls import public_form
from roadstar_preprocessing.progress import Progress
from roadstar_preprocessing.readers.cache import cache_entry

log = logging.getLogger("roadstar")
_TIMEOUT_S = (10, 300)  # To connect, and between bytes: Overpass thinks for minutes before it answers.
_BLOCK_BYTES = 1 << 18
_MAX_NAME_CHARACTERS = 100
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def download(url: str, progress: Progress) -> Path:
    import requests

    progress.stage("Downloading the map")
    folder = cache_entry("downloads", url)
    receipt = folder / ".headers.json"
    try:
        path = folder / (PurePosixPath(urlsplit(url).path).name.strip(".")[-_MAX_NAME_CHARACTERS:] or "map")
        conditions = json.loads(receipt.read_bytes()) if path.exists() and receipt.exists() else {}
        folder.mkdir(parents=True, exist_ok=True)
        with requests.get(url, headers=conditions, stream=True, timeout=_TIMEOUT_S) as response:
            if response.status_code == HTTPStatus.NOT_MODIFIED:
                return path
            if not response.ok:
                raise MapError(f"{public_form(url)} answered {response.status_code} {response.reason}.")
            total = int(response.headers.get("Content-Length", 0)) or None
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                with (draft := Path(scratch, "draft")).open("wb") as file:
                    for block in response.iter_content(_BLOCK_BYTES):
                        file.write(block)
                        progress.downloaded(response.raw.tell(), total)
                draft.replace(path)
            headers = response.headers
            receipt.write_text(json.dumps({ask: headers[name] for name, ask in _VALIDATORS.items() if name in headers}))
    except ValueError as error:
        raise MapError(f"The map's address is not valid: {error}") from error
    except requests.RequestException as error:
        broke_off = isinstance(error, requests.exceptions.ChunkedEncodingError)
        cause = f"{public_form(url)} " + ("broke off before the end" if broke_off else "could not be reached")
        if not path.exists():
            raise MapError(f"{cause} ({type(error).__name__}).") from error
        log.warning("%s; using the copy that was downloaded earlier.", cause)
    except OSError as error:
        raise MapError(f"The download cannot be saved in {folder}: {error.strerror}.") from error
    return path
