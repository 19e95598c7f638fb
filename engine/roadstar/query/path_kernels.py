"""Each search from departures to arrivals, as one call. Crossing from Python costs as much as a short search does."""

from roadstar.cch.query import HierarchyScratch, search_hierarchy
from roadstar.cch.structure import Hierarchy
from roadstar.core.compiling.decorators import kernel
from roadstar.graph.ends import PathProblem, initialise_search
from roadstar.graph.paths import NO_PATH, FoundPath, complete_path
from roadstar.search.best_first import Priority, best_first
from roadstar.search.bidirectional import bidirectional
from roadstar.search.heuristics import Heuristic
from roadstar.search.inputs import SearchGraph, SearchScratch


@kernel
def path_by_hierarchy(problem: PathProblem, hierarchy: Hierarchy, scratch: HierarchyScratch) -> FoundPath:
    start = initialise_search(problem)
    result = search_hierarchy(hierarchy, start.ends, scratch) if start.needs_search else NO_PATH
    return complete_path(problem, start, result)


@kernel
def path_by_best_first(
    problem: PathProblem, graph: SearchGraph, heuristic: Heuristic, priority: Priority, scratch: SearchScratch
) -> FoundPath:
    start = initialise_search(problem)
    result = best_first(graph, heuristic, priority, start.ends, scratch) if start.needs_search else NO_PATH
    return complete_path(problem, start, result)


@kernel
def path_by_bidirectional(
    problem: PathProblem, graph: SearchGraph, heuristic: Heuristic, scratch: SearchScratch
) -> FoundPath:
    start = initialise_search(problem)
    result = bidirectional(graph, heuristic, start.ends, scratch) if start.needs_search else NO_PATH
    return complete_path(problem, start, result)
