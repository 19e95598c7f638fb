"""Bans that span several turns, as an automaton over darts (Aho-Corasick).

A state is the longest run of recent darts that begins some banned sequence. A state of two or more
darts becomes a further vertex of its last dart, which lacks the turns that would complete a ban.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from roadstar_preprocessing.network.members import Darts


@dataclass(eq=False)
class History:
    dart: int
    depth: int
    longer: dict[int, "History"] = field(default_factory=dict)
    suffix: "History | None" = None  # The longest proper suffix that is a state too.
    is_banned: bool = False

    def followed_by(self, dart: int) -> "History":
        state = self
        while dart not in state.longer and state.suffix:
            state = state.suffix
        return state.longer.get(dart, state)


def legal_histories(sequences: Iterable[Darts]) -> list[History]:
    """Every state that a legal path can be in, other than the empty one."""
    root = History(dart=-1, depth=0)
    for sequence in sorted(sequences):
        state = root
        for dart in sequence:
            state = state.longer.setdefault(dart, History(dart, state.depth + 1))
        state.is_banned = True

    legal, queue = [], deque([root])
    while queue:
        state = queue.popleft()
        for dart, longer in state.longer.items():
            longer.suffix = state.suffix.followed_by(dart) if state.suffix else root
            longer.is_banned |= longer.suffix.is_banned
            if not longer.is_banned:
                legal.append(longer)
                queue.append(longer)
    return legal
