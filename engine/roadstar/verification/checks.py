"""What `roadstar verify` runs."""

from collections.abc import Iterator
from pathlib import Path

from roadstar.query.graph import as_built
from roadstar.storage.files import damaged
from roadstar.storage.reading import open_graph
from roadstar.verification.heuristics import SAMPLED_TARGETS, heuristic_fault
from roadstar.verification.structure import unsound_part


def verify(directory: Path) -> Iterator[str]:
    """Yield a line for each group of checks that passes. Raise GraphError at the first that fails."""
    graph = open_graph(directory, checksums=True)
    yield f"checksums of {len(graph.manifest.files)} files"
    for name, profile in graph.profiles.items():
        if part := unsound_part(graph, profile):
            raise damaged(directory, f"the {part} of {name} are out of range or out of order")
        yield f"{name}: structure of {profile.metadata.vertices:,} vertices and {profile.metadata.arcs:,} arcs"
        for metric in profile.metrics:
            if fault := heuristic_fault(as_built(graph, profile, metric)):
                raise damaged(directory, f"for {name} by {metric}, {fault}")
            yield f"{name}, {metric}: every heuristic is consistent on every arc, for {SAMPLED_TARGETS} targets"
