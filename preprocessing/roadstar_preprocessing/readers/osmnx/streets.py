"""From a graph's edges to streets: each once, in the direction of its OSM way, with the `oneway` tag that it had."""

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from roadstar_preprocessing.readers.osmnx.attributes import Attributes, values

if TYPE_CHECKING:
    from networkx import Graph

# Values of `oneway` as OSMnx reads them.
_AGAINST_THE_WAY = {"-1", "reverse", "T"}
_ONE_WAY = {"yes", "true", "1", "F", *_AGAINST_THE_WAY}


class Street(NamedTuple):
    start: Hashable
    end: Hashable
    forward: Attributes  # of the edge from start to end
    backward: Attributes  # of the edge back; the same, where the street has only one
    oneway: list[str]  # its values of the tag
    direction_varies: bool = False  # It is merged from ways that point both ways.

    def turned_round(self) -> "Street":
        oneway = ["-1" if value == "yes" else value for value in self.oneway]
        return Street(self.end, self.start, self.backward, self.forward, oneway)


def is_all_oneway(graph: "Graph[Any]") -> bool:
    """Whether it was made under OSMnx's `all_oneway`, which gives even a two-way street only one edge.

    The setting is not recorded. It leaves `oneway` as it was mapped, not True or False, and no edge `reversed`.
    """
    oneway = {value for *_, edge in graph.edges(data=True) for value in values(edge.get("oneway"))}
    reverse = {value for *_, edge in graph.edges(data=True) for value in values(edge.get("reversed"))}
    if oneway & {"True", "False"}:
        return False
    predates_reversed = not reverse and "OSMnx" in str(graph.graph.get("created_with"))
    return reverse == {"False"} or (predates_reversed and bool(oneway))


def streets_as_tagged(graph: "Graph[Any]") -> Iterator[Street]:
    """Of an `all_oneway` graph. OSMnx has turned the ways with `oneway=-1` round, and left their tags as they were."""
    for start, end, edge in _edges(graph):
        tagged = set(values(edge.get("oneway")))
        oneway = sorted({"yes" if value in _ONE_WAY else value for value in tagged})
        street = Street(start, end, edge, edge, oneway, direction_varies=bool(tagged & _AGAINST_THE_WAY))
        yield street.turned_round() if tagged and tagged <= _AGAINST_THE_WAY else street


def streets_as_joined(graph: "Graph[Any]") -> Iterator[Street]:
    """Of any other graph, whose edges say where one may go."""
    for street in _paired(graph) if graph.is_directed() else _undirected(graph):
        reverse = values(street.forward.get("reversed"))
        yield street.turned_round() if reverse == ["True"] else street._replace(direction_varies=len(reverse) > 1)


def _paired(graph: "Graph[Any]") -> Iterator[Street]:
    unpaired: dict[Hashable, list[Street]] = {}
    for start, end, edge in _edges(graph):
        identity = tuple(values(edge.get("osmid"))), round(float(edge.get("length", 0)), 1)
        if not _is_one_way(edge) and (twins := unpaired.get((end, start, identity))):
            yield twins.pop()._replace(backward=edge, oneway=["no"])
        else:
            unpaired.setdefault((start, end, identity), []).append(Street(start, end, edge, edge, ["yes"]))
    for streets in unpaired.values():
        yield from streets


def _undirected(graph: "Graph[Any]") -> Iterator[Street]:
    for start, end, edge in _edges(graph):
        yield Street(start, end, edge, edge, ["yes" if _is_one_way(edge) else "no"])


def _edges(graph: "Graph[Any]") -> Iterator[tuple[Hashable, Hashable, Attributes]]:
    """An undirected graph remembers in `from` where each edge started."""
    for start, end, edge in graph.edges(data=True):
        is_forward = graph.is_directed() or str(edge.get("from", start)) == str(start)
        yield (start, end, edge) if is_forward else (end, start, edge)


def _is_one_way(edge: Attributes) -> bool:
    return any(value == "True" or value in _ONE_WAY for value in values(edge.get("oneway")))
