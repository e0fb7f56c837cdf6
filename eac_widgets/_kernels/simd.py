"""SIMD vectors for numba kernels.

numba vectorises simple loops by itself, but cannot keep a block of sums in registers across
an outer loop. These intrinsics expose LLVM's vector type, which LLVM lowers for any processor.
Offsets count elements from the start of a C-contiguous array and are not checked.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

from eac_widgets._kernels.jit import subroutine

WIDTH = 16
"""Lanes in a vector of floats."""
VOTE_WIDTH = 128
"""Lanes in a vector of integers, which are narrow."""

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.width = WIDTH if isinstance(dtype, types.Float) else VOTE_WIDTH
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


def _inline(signature: Any, emit: Callable[..., Any]) -> Any:
    """What ``@intrinsic`` expects, for an operation that needs only the IR builder."""
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(Lanes(array_type.dtype))
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, order)


def _choose(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def _fold(builder: Any, vector: Any, combine: Callable[[Any, Any], Any]) -> Any:
    while (half := vector.type.count // 2) > 0:
        low, high = list(range(half)), list(range(half, 2 * half))
        vector = combine(_shuffle(builder, vector, low), _shuffle(builder, vector, high))
    return builder.extract_element(vector, ir.IntType(32)(0))


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(WIDTH)), ir.IntType(64))


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=1)

    return Lanes(array.dtype)(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=1)

    return types.void(array, types.intp, Lanes(array.dtype)), emit


@intrinsic
def lane(_: Any, a: Any, position: Any) -> Any:
    return _inline(a.dtype(a, types.intp), lambda builder, a, at: builder.extract_element(a, at))


@intrinsic
def fill(_: Any, like: Any, value: Any) -> Any:
    """``value`` in every lane, with the element type of the array or vector ``like``."""
    lanes = Lanes(like.dtype)

    def emit(builder: Any, _: Any, scalar: Any) -> Any:
        single = ir.Constant(ir.VectorType(scalar.type, 1), ir.Undefined)
        single = builder.insert_element(single, scalar, ir.IntType(32)(0))
        return _shuffle(builder, single, [0] * lanes.width)

    return _inline(lanes(like, like.dtype), emit)


@intrinsic
def add(_: Any, a: Any, b: Any) -> Any:
    return _inline(a(a, a), lambda builder, a, b: builder.fadd(a, b))


@intrinsic
def subtract(_: Any, a: Any, b: Any) -> Any:
    return _inline(a(a, a), lambda builder, a, b: builder.fsub(a, b))


@intrinsic
def add_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """``total + a · b``."""

    def emit(builder: Any, total: Any, a: Any, b: Any) -> Any:
        return builder.fadd(total, builder.fmul(a, b, flags=["contract"]), flags=["contract"])

    return _inline(a(a, a, a), emit)


@subroutine
def add_square(total: Any, a: Any) -> Any:
    return add_product(total, a, a)


@intrinsic
def sqrt(_: Any, a: Any) -> Any:
    name = f"llvm.sqrt.v{WIDTH}f{a.dtype.bitwidth}"

    def emit(builder: Any, a: Any) -> Any:
        kind = ir.FunctionType(a.type, [a.type])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [a])

    return _inline(a(a), emit)


@intrinsic
def lesser(_: Any, a: Any, b: Any) -> Any:
    """The smaller of each pair of lanes; ``b`` where either is NaN."""
    return _inline(a(a, a), lambda builder, a, b: _choose(builder, "<", a, b))


@intrinsic
def where_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return _inline(a(a, a, a, a), emit)


@intrinsic
def count_equal(_: Any, counts: Any, a: Any, b: Any) -> Any:
    """``counts + (a == b)``, for integer lanes."""

    def emit(builder: Any, counts: Any, a: Any, b: Any) -> Any:
        return builder.add(counts, builder.zext(builder.icmp_unsigned("==", a, b), a.type))

    return _inline(a(a, a, a), emit)


@intrinsic
def bits_at_most(_: Any, a: Any, b: Any) -> Any:
    """An integer whose bit i is set where ``a[i] <= b[i]``."""
    return _inline(
        types.int64(a, a), lambda build, a, b: _bits(build, build.fcmp_ordered("<=", a, b))
    )


@intrinsic
def bits_unequal(_: Any, a: Any, b: Any) -> Any:
    return _inline(
        types.int64(a, a), lambda build, a, b: _bits(build, build.fcmp_ordered("!=", a, b))
    )


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit."""
    return _inline(types.int64(types.int64), lambda build, bits: build.cttz(bits, cgutils.true_bit))


@intrinsic
def total(_: Any, a: Any) -> Any:
    return _inline(a.dtype(a), lambda builder, a: _fold(builder, a, builder.fadd))


@intrinsic
def smallest(_: Any, a: Any) -> Any:
    return _inline(
        a.dtype(a), lambda build, a: _fold(build, a, lambda x, y: _choose(build, "<", x, y))
    )


@intrinsic
def largest(_: Any, a: Any) -> Any:
    return _inline(
        a.dtype(a), lambda build, a: _fold(build, a, lambda x, y: _choose(build, ">", x, y))
    )


@intrinsic
def running_total(_: Any, a: Any) -> Any:
    """The cumulative sum across lanes."""

    def emit(builder: Any, a: Any) -> Any:
        for step in (2**power for power in range(WIDTH.bit_length() - 1)):
            order = [lane - step if lane >= step else WIDTH for lane in range(WIDTH)]
            mask = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), order)
            a = builder.fadd(a, builder.shuffle_vector(a, ir.Constant(a.type, None), mask))
        return a

    return _inline(a(a), emit)
