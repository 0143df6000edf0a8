"""The inner loops of the kernel. Importing this module loads numba, so only large jobs do.

Items are renumbered by popularity, and each list is sorted by that rank. An item is then paired
only with the members that stand before it in its lists: half the work, and the counters that are
hit most stay in the processor's cache.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from analysis.compiling import compiled
from analysis.knn.ranking import LAST_NUMBER

Array: TypeAlias = NDArray[Any]

# How many steps before its use a piece of memory is asked for.
AHEAD = 12
RUN = 32
GATHERED = 2048

# An unsigned index spares the test for a negative one.
_at = np.uint64


def _prefetch_typing(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, word(0), word(3), word(1)])  # read, keep close, data

    return numba.void(array, numba.intp), generate


# A hint to load `array[index]`. It never faults, even past the end.
_prefetch: Callable[[Array, int], None] = intrinsic(_prefetch_typing)


def _copy_typing(_: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        to, origin = (
            builder.gep(context.make_array(kind)(context, builder, array).data, [index])
            for kind, array, index in ((target, *arguments[:2]), (source, *arguments[2:]))
        )
        length = context.get_constant(numba.intp, RUN)
        cgutils.raw_memcpy(builder, to, origin, length, source.dtype.bitwidth // 8)

    return numba.void(target, numba.intp, source, numba.intp), generate


# `target[at:at + RUN] = source[start:start + RUN]` in a few instructions and with no branch.
_copy_run: Callable[[Array, int, Array, int], None] = intrinsic(_copy_typing)


@compiled
def sort_lists(
    vectors: tuple[Array, Array, Array],
    weights: Array | None,
    sorted_lists: tuple[Array, Array, Array],
    member_weights: Array | None,
) -> None:
    """Write each list's members by rank, and for each cell how many stand before it."""
    starts, lists, by_rank = vectors
    list_starts, members, before = sorted_lists
    sizes = np.zeros(len(list_starts), before.dtype)
    for rank, item in enumerate(by_rank):
        end = starts[item + 1]
        for cell in range(starts[item], end):
            if cell + AHEAD < end:
                soon = lists[cell + AHEAD]
                _prefetch(members, list_starts[soon] + sizes[soon])
            column = lists[cell]
            place = list_starts[column] + sizes[column]
            members[place], before[cell] = rank, sizes[column]
            sizes[column] += 1
            if weights is not None and member_weights is not None:
                member_weights[place] = weights[cell]


@compiled
def count_pairs(
    vectors: tuple[Array, Array, Array],
    weights: Array | None,
    sorted_lists: tuple[Array, Array, Array],
    member_weights: Array | None,
    own: Array,
    ranks: tuple[int, int],
    scratch: tuple[Array, Array, Array],
    pairs: tuple[Array, Array, Array, Array, Array],
) -> tuple[int, int]:
    """Pair each of `ranks`, from the last down, with the more popular items that it meets.

    It stops when another item's pairs might not fit, and returns the number of pairs and the
    end of the ranks that are left. `sums` is all zero before and after.
    """
    starts, lists, by_rank = vectors
    list_starts, members, before = sorted_lists
    sums, gathered, products = scratch
    first_ranks, second_ranks, both, first_own, second_own = pairs
    lowest, rank = ranks
    filled = 0
    while rank > lowest and filled + len(sums) <= len(both):
        rank -= 1
        cell, end = starts[by_rank[rank]], starts[by_rank[rank] + 1]
        # A popular item meets most of those before it, so noting whom it meets is wasted.
        meets_most = (end - cell) * 16 > rank
        met = filled
        while cell < end:
            # Copying many lists before counting any lets the waits for memory overlap.
            size = 0
            while cell < end and size < GATHERED:
                if cell + 2 * AHEAD < end:
                    _prefetch(list_starts, lists[cell + 2 * AHEAD])
                if cell + AHEAD < end:
                    soon, length = list_starts[lists[cell + AHEAD]], before[cell + AHEAD]
                    _prefetch(members, soon)
                    _prefetch(members, soon + length // 2)
                    _prefetch(members, soon + length)
                start, length = list_starts[lists[cell]], before[cell]
                _copy_run(gathered, size, members, start)
                for step in range(RUN, length, RUN):
                    _copy_run(gathered, size + step, members, start + step)
                if weights is not None and member_weights is not None:
                    weight = np.float64(weights[cell])
                    for step in range(length):
                        products[_at(size + step)] = weight * member_weights[_at(start + step)]
                size += length
                cell += 1
            if meets_most:
                for step in range(size):
                    sums[gathered[step]] += 1 if weights is None else products[step]
            else:
                for step in range(size - 1, -1, -1):
                    other = gathered[_at(step)]
                    so_far = sums[other]
                    sums[other] = so_far + (1 if weights is None else products[_at(step)])
                    second_ranks[_at(met)] = other
                    met += so_far == 0
        if meets_most:
            for earlier in range(rank - 1, -1, -1):
                second_ranks[_at(met)] = earlier
                met += sums[_at(earlier)] != 0
        for pair in range(_at(filled), _at(met)):
            second = second_ranks[pair]
            first_ranks[pair], first_own[pair], second_own[pair] = rank, own[rank], own[second]
            both[pair], sums[second] = sums[second], 0
        filled = met
    return filled, rank


@compiled
def keep_best(
    ranks: Array,
    other_ranks: Array,
    score_bits: Array,
    both: Array,
    by_rank: Array,
    heaps: tuple[Array, Array, Array, Array],
    promising: Array,
) -> None:
    """Offer each pair to the heap of its first item, whose root is the worst pair kept."""
    keys, counts, sizes, floors = heaps
    top = keys.shape[1]
    count = 0
    for pair in range(len(score_bits)):
        promising[count] = pair
        count += score_bits[pair] >= floors[ranks[pair]]
    for step in range(count):
        if step + AHEAD < count:
            soon = ranks[promising[step + AHEAD]]
            _prefetch(keys, soon * top + sizes[soon] % top)
            _prefetch(counts, soon * top + sizes[soon] % top)
        pair = promising[step]
        rank = ranks[pair]
        key = np.int64(score_bits[pair]) << 32 | LAST_NUMBER - by_rank[other_ranks[pair]]
        size = sizes[rank]
        if size < top:
            keys[rank, size], counts[rank, size] = key, both[pair]
            sizes[rank] = size + 1
            if size + 1 < top:
                continue
            for place in range(top // 2 - 1, -1, -1):
                _sink(keys, counts, rank, place, keys[rank, place], counts[rank, place])
        elif key > keys[rank, 0]:
            _sink(keys, counts, rank, 0, key, np.float32(both[pair]))
        floors[rank] = keys[rank, 0] >> 32


@numba.njit(inline="always")  # type: ignore[untyped-decorator]
def _sink(keys: Array, counts: Array, row: int, place: int, key: int, count: float) -> None:
    last = keys.shape[1] - 1
    while 2 * place < last:
        child = 2 * place + 1
        child += keys[row, min(child + 1, last)] < keys[row, child]
        if keys[row, child] >= key:
            break
        keys[row, place], counts[row, place] = keys[row, child], counts[row, child]
        place = child
    keys[row, place], counts[row, place] = key, count
