"""Everything that `build` takes as a map."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from roadstar.core.errors import MapError
from roadstar.core.urls import is_url, public_form
from roadstar_preprocessing.progress import Progress
from roadstar_preprocessing.readers.download import download
from roadstar_preprocessing.readers.extract import Extract, ExtractBuilder
from roadstar_preprocessing.readers.files import read_file
from roadstar_preprocessing.readers.osmnx_graph import read_graph, read_place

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


def read_source(source: Source, keys: frozenset[str], progress: Progress) -> Extract:
    if is_url(source):
        progress.stage("Downloading the map")
        source = download(str(source), progress)
    progress.stage("Reading the map")
    builder = ExtractBuilder(keys)
    if isinstance(source, Place):
        read_place(source.name, builder)
    elif isinstance(source, str | PathLike):
        read_file(Path(source), builder)
    elif hasattr(source, "is_directed"):
        read_graph(source, builder)
    else:
        raise MapError(f"A map is a file, an address, a Place or an OSMnx graph, not a {type(source).__name__}.")
    return builder.finish()
