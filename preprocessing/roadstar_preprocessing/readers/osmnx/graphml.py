"""An OSMnx graph that was saved as GraphML."""

from pathlib import Path
from typing import IO
from xml.etree.ElementTree import ParseError

from roadstar.core.errors import MapError
from roadstar_preprocessing.readers.extract import Extract
from roadstar_preprocessing.readers.osmnx.graph import read_graph
from roadstar_preprocessing.readers.text import malformed_xml, xml_blocks


def read_graphml(path: Path, file: IO[bytes], keys: frozenset[str], speeds_from: str | None) -> Extract:
    import networkx

    try:
        # OSMnx's own loader refuses the files of its older versions, and every attribute is text anyway.
        graph = networkx.parse_graphml("".join(xml_blocks(path, file)), force_multigraph=True)
    except ParseError as error:
        raise malformed_xml(path, error) from error
    except (networkx.NetworkXError, ValueError, KeyError) as error:
        raise MapError(f"{path} is GraphML that NetworkX cannot read ({error}).") from error
    return read_graph(graph, keys, speeds_from)
