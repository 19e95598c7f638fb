"""Bans that span several turns, as an automaton over darts (Aho-Corasick).

A state is the longest run of recent darts that begins some banned sequence. A state of two or more
darts becomes a further vertex of its last dart, which lacks the turns that would complete a ban.
"""

from collections import deque
from dataclasses import dataclass, field

from roadstar_preprocessing.network.members import Darts


@dataclass(eq=False)
class History:
    darts: Darts
    longer: dict[int, "History"] = field(default_factory=dict)
    suffix: "History | None" = None  # The longest proper suffix that is a state too.
    is_banned: bool = False

    @property
    def dart(self) -> int:
        return self.darts[-1]

    @property
    def depth(self) -> int:
        return len(self.darts)

    def followed_by(self, dart: int) -> "History":
        state = self
        while dart not in state.longer and state.suffix:
            state = state.suffix
        return state.longer.get(dart, state)


def legal_histories(banned: set[Darts], watched: set[Darts]) -> list[History]:
    """Every state that a legal path can be in, other than the empty one. Each watched sequence is a state too."""
    root = History(darts=())
    for sequence in sorted(banned | watched):
        state = root
        for dart in sequence:
            state = state.longer.setdefault(dart, History((*state.darts, dart)))
        state.is_banned = sequence in banned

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
