"""Sixteen labels side by side in the slots of a vector, relaxed with one instruction for each step.

A row holds the costs of all slots, then their durations, then their distances. This is written in
LLVM's own vector terms because its optimiser, unable to rule out that two rows overlap, would leave
the plain loop scalar. LLVM picks the widest instructions that the processor has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from roadstar.core.arrays import Array

VECTOR_WIDTH = 16
COST, DURATION, DISTANCE = range(3)
_CACHE_LINE = 64


def new_rows(count: int) -> Array:
    """Uninitialised rows. Aligned, so that no vector straddles two cache lines."""
    raw = np.empty(count * 3 * VECTOR_WIDTH + _CACHE_LINE, np.uint32)
    start = -raw.ctypes.data % _CACHE_LINE // raw.itemsize
    return raw[start : start + count * 3 * VECTOR_WIDTH].reshape(count, 3, VECTOR_WIDTH)


def _relax_row(_typing: Any, target: Any, source: Any, _cost: Any, _duration: Any, _distance: Any) -> Any:
    """`relax_row(target, source, cost, duration, distance)`: in each slot where `source` plus the three
    costs less than `target`, take all three sums. Costs are unsigned, so that two infinities do not overflow."""
    vector = ir.VectorType(ir.IntType(32), VECTOR_WIDTH)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        def parts(kind: Any, row: Any) -> list[Any]:
            first = builder.bitcast(context.make_array(kind)(context, builder, row).data, vector.as_pointer())
            return [builder.gep(first, [ir.IntType(32)(part)]) for part in (COST, DURATION, DISTANCE)]

        def broadcast(scalar: Any) -> Any:
            alone = builder.insert_element(vector(None), scalar, ir.IntType(32)(0))
            return builder.shuffle_vector(alone, alone, vector(None))

        def summed(part: int) -> Any:
            return builder.add(builder.load(sources[part], align=4), broadcast(arguments[2 + part]))

        targets, sources = parts(target, arguments[0]), parts(source, arguments[1])
        is_better = builder.icmp_unsigned("<", summed(COST), builder.load(targets[COST], align=4))
        mask = ir.IntType(VECTOR_WIDTH)
        is_any_better = builder.icmp_unsigned("!=", builder.bitcast(is_better, mask), mask(0))
        with builder.if_then(is_any_better, likely=False):
            for part, pointer in enumerate(targets):
                best = builder.select(is_better, summed(part), builder.load(pointer, align=4))
                builder.store(best, pointer, align=4)

    return types.void(target, source, types.int32, types.int32, types.int32), generate


relax_row = intrinsic(_relax_row)
