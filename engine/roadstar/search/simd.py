"""Comparing two landmark rows, sixteen columns to an instruction.

This is written in LLVM's own vector terms, because its optimiser leaves so short a loop scalar.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

VECTOR_WIDTH = 16


def _greatest_excess(_typing: Any, row: Any, other: Any, _column: Any, _other_column: Any) -> Any:
    """`greatest_excess(row, other, column, other_column)`: the most by which `row` exceeds `other`, or 0.

    It compares sixteen columns from each of the two that are named.
    """
    cell = ir.IntType(16)
    vector = ir.VectorType(cell, VECTOR_WIDTH)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def load(kind: Any, array: Any, column: Any) -> Any:
            first = builder.gep(context.make_array(kind)(context, builder, array).data, [column])
            return builder.load(builder.bitcast(first, vector.as_pointer()), align=2)

        def call(name: str, result: Any, *operands: Any) -> Any:
            kind = ir.FunctionType(result, [vector] * len(operands))
            return builder.call(get_or_insert_function(builder.module, kind, f"{name}.v{VECTOR_WIDTH}i16"), operands)

        def excess_from(column: Any) -> Any:
            return call("llvm.usub.sat", vector, load(row, arguments[0], column), load(other, arguments[1], column))

        excess = call("llvm.umax", vector, *map(excess_from, arguments[2:]))
        return builder.zext(call("llvm.vector.reduce.umax", cell, excess), ir.IntType(64))

    return types.int64(row, other, types.int64, types.int64), generate


greatest_excess = intrinsic(_greatest_excess)
