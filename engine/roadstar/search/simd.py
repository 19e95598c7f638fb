"""Comparing sixteen columns of two landmark rows at once.

This is written in LLVM's own vector terms, because its optimiser leaves so short a loop scalar.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

VECTOR_WIDTH = 16


def _greatest_excess(_typing: Any, row: Any, other: Any, _column: Any) -> Any:
    """`greatest_excess(row, other, column)`: the most that `row` exceeds `other` by in the next sixteen, or 0."""
    cell = ir.IntType(16)
    vector = ir.VectorType(cell, VECTOR_WIDTH)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def load(kind: Any, array: Any) -> Any:
            first = builder.gep(context.make_array(kind)(context, builder, array).data, [arguments[2]])
            return builder.load(builder.bitcast(first, vector.as_pointer()), align=2)

        def call(name: str, result: Any, *operands: Any) -> Any:
            kind = ir.FunctionType(result, [vector] * len(operands))
            return builder.call(get_or_insert_function(builder.module, kind, f"{name}.v{VECTOR_WIDTH}i16"), operands)

        excess = call("llvm.usub.sat", vector, load(row, arguments[0]), load(other, arguments[1]))
        return builder.zext(call("llvm.vector.reduce.umax", cell, excess), ir.IntType(64))

    return types.int64(row, other, types.int64), generate


greatest_excess = intrinsic(_greatest_excess)
