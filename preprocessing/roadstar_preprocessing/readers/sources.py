"""Everything that `build` takes as a map."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from roadstar.core.errors import InvalidRequestError, MapError
from roadstar.core.urls import is_url, public_form
from roadstar_preprocessing.progress import Progress
from roadstar_preprocessing.readers.clipping import clipped
from roadstar_preprocessing.readers.download import download
from roadstar_preprocessing.readers.extract import SPEED_ATTRIBUTES, Extract
from roadstar_preprocessing.readers.files import read_file
from roadstar_preprocessing.readers.osmnx.graph import read_graph
from roadstar_preprocessing.readers.osmnx.place import read_place
from roadstar_preprocessing.readers.selection import Selection

if TYPE_CHECKING:
    from networkx import Graph


@dataclass(frozen=True)
class Place:
    """A place that OpenStreetMap's geocoder knows, such as "Lyon, France"."""

    name: str


Source: TypeAlias = "str | PathLike[str] | Place | Graph[Any]"


def source_name(source: Source) -> str:
    """What to call a source in the manifest, which anyone who can query the service may read."""
    if isinstance(source, Place):
        return source.name
    if isinstance(source, str | PathLike):
        return public_form(str(source)) if is_url(source) else Path(source).name
    return "OSMnx graph"


def read_source(source: Source, selection: Selection, progress: Progress) -> Extract:
    _, speeds_from, region = selection
    if speeds_from not in (None, *SPEED_ATTRIBUTES):
        raise InvalidRequestError(f"speeds_from: choose {' or '.join(SPEED_ATTRIBUTES)}, not {speeds_from!r}")
    extract = _read(source, selection, progress)
    if speeds_from and extract.own_speeds is None:
        raise MapError(
            f"{source_name(source)} has no `{speeds_from}` to take speeds from. That needs a graph from OSMnx, "
            "after its `add_edge_speeds` and `add_edge_travel_times`."
        )
    if region is None:
        return extract
    extract = clipped(extract, region)
    if not len(extract.way_id):
        raise MapError(f"{source_name(source)} has no roads within the clip: {region}. Longitude comes first.")
    return extract


def _read(source: Source, selection: Selection, progress: Progress) -> Extract:
    if is_url(source):
        source = download(str(source), progress)
    progress.stage("Reading the map")
    if isinstance(source, Place):
        return read_place(source.name, selection.keys)
    if isinstance(source, str | PathLike):
        return read_file(Path(source), selection)
    if hasattr(source, "is_directed"):
        return read_graph(source, selection.keys, selection.speeds_from)
    raise MapError(f"A map is a file, an address, a Place or an OSMnx graph, not a {type(source).__name__}.")
