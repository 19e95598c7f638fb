"""Fetching a place by its name, through OSMnx."""

import logging
import shutil
import tempfile
import time
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from roadstar.core.errors import MapError
from roadstar_preprocessing.readers.cache import cache_entry
from roadstar_preprocessing.readers.elements import refuse_failed_query
from roadstar_preprocessing.readers.extract import LABEL_KEYS, NODE_SIGN_KEYS, OTHER_ROAD_TAGS, SIGN_KEYS, Extract
from roadstar_preprocessing.readers.osmnx.graph import read_graph

if TYPE_CHECKING:
    from networkx import Graph
    from requests import Response

log = logging.getLogger("roadstar")
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.GATEWAY_TIMEOUT)
_RETRY_PAUSES_S = (10, 30)
_MAX_STATUS_POLLS = 12  # OSMnx makes them five seconds apart.


def read_place(place: str, keys: frozenset[str]) -> Extract:
    try:
        graph = _fresh_or_kept(place, sorted({*keys, *LABEL_KEYS, *SIGN_KEYS, *NODE_SIGN_KEYS, *dict(OTHER_ROAD_TAGS)}))
    except (OSError, ValueError, TypeError, KeyError, MapError) as error:
        raise MapError(f"The place {place!r} could not be fetched: {error}") from error
    return read_graph(graph, keys)._replace(has_every_tag=True)


def _fresh_or_kept(place: str, tag_keys: list[str]) -> "Graph[Any]":
    """OSMnx trusts its cache for ever, so it gets an empty one. That is kept for when no server can be reached."""
    import requests

    kept = cache_entry("places", place)
    kept.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        fresh = Path(scratch, "answers")
        try:
            graph = _fetch(place, tag_keys, fresh)
        except (requests.ConnectionError, requests.Timeout):
            if not kept.exists():
                raise
            log.warning("The servers could not be reached; using the copy of %r that was fetched earlier.", place)
            return _fetch(place, tag_keys, kept)
        shutil.rmtree(kept, ignore_errors=True)
        with suppress(OSError):  # Another build may have been quicker, or OSMnx's cache be turned off.
            fresh.rename(kept)
    return graph


def _fetch(place: str, tag_keys: list[str], cache: Path) -> "Graph[Any]":
    import osmnx

    wanted = {
        "all_oneway": True,  # One edge a segment, with the oneway tag as it was mapped.
        "useful_tags_way": tag_keys,
        "useful_tags_node": tag_keys,
        "cache_folder": cache,
        "requests_kwargs": osmnx.settings.requests_kwargs | {"hooks": {"response": _ResponseCheck()}},
    }
    earlier = {name: getattr(osmnx.settings, name) for name in wanted}
    vars(osmnx.settings).update(wanted)
    filters = ['["highway"]', *(f'["{key}"="{value}"]' for key, value in OTHER_ROAD_TAGS)]
    try:
        return osmnx.graph_from_place(place, custom_filter=filters, simplify=False, retain_all=True)
    finally:
        vars(osmnx.settings).update(earlier)


class _ResponseCheck:
    """Sees each response before OSMnx, which would wait for a busy server for ever, and take part of a map for all."""

    def __init__(self) -> None:
        self._status_polls = 0

    def __call__(self, response: "Response", **send_options: Any) -> "Response":
        url = urlsplit(response.url)
        self._status_polls = self._status_polls + 1 if url.path.endswith("/status") else 0
        if self._status_polls > _MAX_STATUS_POLLS:
            raise MapError(f"{url.hostname} is too busy to take a query. Try later, or download an extract.")
        if self._status_polls or response.is_redirect:
            return response
        for pause_s in _RETRY_PAUSES_S:
            if response.status_code in _BUSY:
                log.warning("%s is busy; trying again in %d s.", url.hostname, pause_s)
                response.close()
                time.sleep(pause_s)
                response = response.connection.send(response.request, **send_options)
        if not response.ok:
            status = f"{response.status_code} {response.reason}"
            raise MapError(f"{url.hostname} answered {status}. Try later, or download an extract.")
        if b'"remark"' in response.content and isinstance(answer := response.json(), dict):
            refuse_failed_query("the answer", str(answer.get("remark", "")))
        return response
