"""`prefetch(array)`: start loading an array's first bytes, and do not wait for them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_FOR_READING, _INTO_EVERY_CACHE, _AS_DATA = 0, 3, 1


def _prefetch(_typing: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        address = builder.bitcast(context.make_array(array)(context, builder, arguments[0]).data, pointer)
        hints = [number(hint) for hint in (_FOR_READING, _INTO_EVERY_CACHE, _AS_DATA)]
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", fnty=kind), [address, *hints])

    return types.void(array), generate


prefetch = intrinsic(_prefetch)
