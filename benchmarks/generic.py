"""The generic searches by counts of nodes: the 8-puzzle at depth 24, then JPS and D* Lite beside A* on grids."""

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from statistics import mean

from benchmarks.reporting import report
from roadstar.generic import DStarLite, Grid, Solution, astar, ida_star, jump_point_search, maximum, pattern_database

SOLVED = "_12345678"
DEPTH = 24
BOARDS = 100
SIDE = 128
TRIPS = 50
WALKS = 10

Cell = tuple[int, int]


def squares_apart(a: int, b: int) -> int:
    return abs(a // 3 - b // 3) + abs(a % 3 - b % 3)


def slides(board: str) -> Iterator[tuple[str, int]]:
    gap = board.index("_")
    for square, tile in enumerate(board):
        if squares_apart(gap, square) == 1:
            tiles = list(board)
            tiles[gap], tiles[square] = tile, "_"
            yield "".join(tiles), 1


def misplaced(board: str) -> int:
    return sum(tile not in ("_", home) for tile, home in zip(board, SOLVED, strict=True))


def manhattan(board: str) -> int:
    return sum(squares_apart(square, int(tile)) for square, tile in enumerate(board) if tile != "_")


def database_without(tiles: str) -> Callable[[str], float]:
    blur = str.maketrans(tiles, "?" * len(tiles))
    return pattern_database([SOLVED], slides, lambda board: board.translate(blur))


def boards_at(depth: int) -> list[str]:
    previous, level = set(), {SOLVED}
    for _ in range(depth):
        previous, level = level, {after for board in level for after, _ in slides(board)} - previous
    return sorted(level)


def compare_puzzle_heuristics() -> None:
    print(f"8-puzzle, mean of {BOARDS} boards at depth {DEPTH}: nodes generated")
    boards = Random(0).sample(boards_at(DEPTH), BOARDS)
    databases = maximum(database_without("5678"), database_without("1234"))
    for subject, search, heuristic in [
        ("A*, misplaced tiles", astar, misplaced),
        ("A*, Manhattan distance", astar, manhattan),
        ("A*, two pattern databases", astar, databases),
        ("A*, the databases and Manhattan distance", astar, maximum(databases, manhattan)),
        ("IDA*, Manhattan distance", ida_star, manhattan),
    ]:
        solutions = [search(board, SOLVED.__eq__, slides, heuristic) for board in boards]
        assert all(solution.cost == DEPTH for solution in solutions)
        note = f"{mean(solution.expanded for solution in solutions):,.0f} expanded"
        report(subject, mean(solution.generated for solution in solutions), note=note)


def blocks(random: Random, longest: int, side: int = SIDE) -> Grid:
    """A grid on which random rectangles, up to `longest` cells a side, are laid until they cover a fifth."""
    walls: set[Cell] = set()
    while len(walls) < side * side / 5:
        height, width = random.randint(1, longest), random.randint(1, longest)
        top, left = random.randint(0, side - height), random.randint(0, side - width)
        walls |= {(top + row, left + column) for row in range(height) for column in range(width)}
    return Grid([[None if (row, column) in walls else 1 for column in range(side)] for row in range(side)])


def grid_astar(grid: Grid, start: Cell, goal: Cell) -> Solution[Cell] | None:
    return astar(start, goal.__eq__, grid.successors, grid.heuristic(goal))


def crossing(random: Random, grid: Grid) -> tuple[Cell, Cell]:
    """Two cells that a path joins, on the left and right edges."""
    while True:
        ends = (random.randrange(grid.height), 0), (random.randrange(grid.height), grid.width - 1)
        if grid_astar(grid, *ends):
            return ends


def jump_counts(random: Random, grid: Grid) -> Counter[str]:
    ends = crossing(random, grid)
    plain, jumping = grid_astar(grid, *ends), jump_point_search(grid, *ends)
    assert plain.cost == jumping.cost
    return Counter({"A* expanded": plain.expanded, "JPS expanded": jumping.expanded})


def walk_counts(random: Random, grid: Grid) -> Counter[str]:
    """Walk across a grid. After every fifth step, a wall appears on the path, five cells ahead."""
    start, goal = crossing(random, grid)
    planner = DStarLite(start, goal, grid.successors, grid.predecessors, grid.estimate)
    plan = planner.plan()
    counts = Counter(
        {"first D* Lite expanded": plan.expanded, "first A* expanded": grid_astar(grid, start, goal).expanded}
    )
    while len(plan.path) > 11:
        start = plan.path[5]
        planner.move_to(start)
        planner.update(*grid.change(plan.path[10], None))
        plan, afresh = planner.plan(), grid_astar(grid, start, goal)
        assert (plan and plan.cost) == (afresh and afresh.cost)
        if not plan:
            break
        counts["changes"] += 1
        for name, solution in (("D* Lite", plan), ("A*", afresh)):
            counts.update({f"{name} expanded": solution.expanded, f"{name} generated": solution.generated})
    return counts


def compare_on_grids(count: Callable[[Random, Grid], Counter[str]], grids: int, longest: int) -> None:
    print(f"Mean of {grids} grids of {SIDE} x {SIDE}, with blocks of up to {longest} x {longest}")
    random = Random(0)
    totals = sum((count(random, blocks(random, longest)) for _ in range(grids)), Counter())
    for subject, total in totals.items():
        report(subject, total / grids)


if __name__ == "__main__":
    compare_puzzle_heuristics()
    for count, grids in ((jump_counts, TRIPS), (walk_counts, WALKS)):
        for longest in (12, 1):
            compare_on_grids(count, grids, longest)
