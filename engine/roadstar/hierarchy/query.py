"""The `ch` search: climb from both ends, meet at the best common ancestor, and unpack the shortcuts."""

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, kernel
from roadstar.hierarchy.climbing import AT_END, Climb, climb_from, list_ancestors, prefetch_arcs, relax_above
from roadstar.hierarchy.structure import DOWN, UP, Shortcuts, Tree


@kernel
def search_hierarchy(
    tree: Tree,
    shortcuts: Shortcuts,
    seeds: Array,
    goals: Array,
    bound: int,
    forward: Climb,
    backward: Climb,
    path: Array,
) -> tuple[int, int, int]:
    """The least cost below `bound`, the length of its path (0 if none), and the number of vertices visited."""
    climb_from(tree, shortcuts, UP, seeds, forward)
    list_ancestors(tree, goals, backward)
    prefetch_arcs(shortcuts, DOWN, backward)
    best, summit = bound, -1
    for rank in backward.ranks[backward.first[0] :]:
        cost = backward.steps[rank].cost
        if cost < best:
            if forward.steps[rank].is_listed and cost + forward.steps[rank].cost < best:
                best, summit = cost + forward.steps[rank].cost, rank
            relax_above(shortcuts, DOWN, rank, backward)
    length = _unpack(tree, shortcuts, forward, backward, summit, path) if summit >= 0 else 0
    return best, length, 2 * len(tree.rank) - forward.first[0] - backward.first[0]


@inline
def _unpack(tree: Tree, shortcuts: Shortcuts, forward: Climb, backward: Climb, summit: int, path: Array) -> int:
    """Write the vertices of the path. The shortcuts still to unpack are a stack, at the far end of `path`."""
    top, rank = len(path), summit
    while forward.steps[rank].below != AT_END:
        top -= 1
        path[top], rank = forward.steps[rank].shortcut, forward.steps[rank].below
    path[0], length, rank = tree.vertex[rank], 1, summit
    while top < len(path) or backward.steps[rank].below != AT_END:
        if top < len(path):
            shortcut, top = path[top], top + 1
        else:
            shortcut, rank = backward.steps[rank].shortcut, backward.steps[rank].below
        while shortcuts.halves[shortcut].first >= 0:
            top -= 1
            path[top], shortcut = shortcuts.halves[shortcut].second, shortcuts.halves[shortcut].first
        path[length] = shortcuts.halves[shortcut].second
        length += 1
    return length
