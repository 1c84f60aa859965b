"""Compilation, and the few machine operations that numba has no name for."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

LANES = 32  # the columns of a dense block that one pass over a sparse matrix multiplies


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)


def _operation(typer: Callable[..., Any]) -> Any:
    """An intrinsic: it is defined with numba's typing context first, and called without it."""
    return intrinsic(typer)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [offset])


@_operation
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to load `array[index]` into the cache. An index out of range is harmless."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature.args[0], *arguments)
        for_reading, keep_near, is_data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        pointer = builder.bitcast(address, cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, for_reading, keep_near, is_data)

    return types.void(array, types.intp), emit


@_operation
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit of an integer, or 64 if it is zero."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), emit


@_operation
def add_scaled_row(_: Any, target: Any, row: Any, factor: Any, source: Any, source_row: Any) -> Any:
    """`target[row] += factor * source[source_row]`, for C arrays with LANES columns.

    As one vector operation this is several times faster than the loop that numba would emit.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes = ir.VectorType(context.get_value_type(target.dtype), LANES)

        def row_pointer(kind: Any, array: Any, index: Any) -> Any:
            start = _address(context, builder, kind, array, builder.mul(index, index.type(LANES)))
            return builder.bitcast(start, lanes.as_pointer())

        into = row_pointer(target, *arguments[:2])
        added = builder.load(row_pointer(source, *arguments[3:]), align=4)
        first_lane = builder.insert_element(lanes(None), arguments[2], ir.IntType(32)(0))
        every_lane = ir.VectorType(ir.IntType(32), LANES)(None)
        factors = builder.shuffle_vector(first_lane, first_lane, every_lane)
        name = f"llvm.fmuladd.v{LANES}f{target.dtype.bitwidth}"
        total = _call(builder, name, lanes, factors, added, builder.load(into, align=4))
        builder.store(total, into, align=4)

    if target.layout != "C" or source.layout != "C" or target.dtype != source.dtype:
        return None
    return types.void(target, types.intp, target.dtype, source, types.intp), emit
