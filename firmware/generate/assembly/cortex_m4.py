"""The field kernel with UMAAL, after Fujii and Aranha, "Curve25519 for the Cortex-M4 and Beyond".

`umaal low, high, a, b` sets high:low = a * b + low + high. That is at most 2^64 - 1, so a row of
products needs no flags and cannot overflow.
"""

from collections.abc import Iterable

from ..c_text import WORDS
from . import thumb
from .listing import TOP, WRAP
from .thumb import Function, word

_HALF = WORDS // 2


def _product(f: Function, a: str, b: str) -> list[str]:
    words = [f.take(), f.take()]
    f("umull", *words, a, b)
    return words


def load_pair(f: Function, base: str, index: int) -> list[str]:
    pair = [f.take(), f.take()]
    f("ldrd", *pair, word(base, index))
    return pair


def spill(f: Function, words: list[str], index: int) -> None:
    f("strd" if len(words) == 2 else "str", *words, word("sp", index))
    f.release(*words)


def _fold(f: Function, low: str, high: list[str], factor: str) -> list[str]:
    """End with out = (the words at `low`) + factor * high, top column first."""
    top, carry = f.take(), f.constant(0)
    f("ldr", top, word(low, TOP))
    f("umaal", top, carry, high[TOP], factor)
    f.release(high[TOP])
    f.fold_top(top, carry)

    groups, waiting = [], high[:TOP]
    while waiting:
        groups.append(f.load(low, min(len(f.free), len(waiting)), advance=True))
        for each in groups[-1]:
            f("umaal", each, carry, waiting[0], factor)
            f.release(waiting.pop(0))
    if low == "sp":
        f.scratch -= TOP
    f("add", top, carry, top, "lsr #1")

    out = f.take()
    f("ldr", out, word("sp", f.scratch))
    *groups, (last,) = groups
    for group in groups:
        f.move_words("stm", out, group, advance=True)
    f("strd", last, top, word(out, 0))
    return f.finish()


def add_scaled() -> list[str]:
    f = Function(arguments=4)
    f.release("r0", "r2")
    return _fold(f, "r1", f.load("r2", WORDS), "r3")


def _add_to(f: Function, total: list[str], b: str) -> None:
    """UMAAL by one takes in the fold with the words, which saves a second carry chain."""
    one, carry = f.constant(1), f.constant(0)
    f("ldr", top := f.take(), word(b, TOP))
    f("umaal", total[TOP], carry, top, one)
    f.release(top)
    f.fold_top(total[TOP], carry)
    for first in range(0, TOP, 2):
        words = total[first : min(first + 2, TOP)]
        addends = f.load(b, len(words), advance=True)
        for each, addend in zip(words, addends, strict=True):
            f("umaal", each, carry, addend, one)
        f.release(*addends)
    f("add", total[TOP], carry, total[TOP], "lsr #1")
    f.release(one, carry, b)


def add() -> list[str]:
    f = Function(arguments=3)
    total = f.load("r1", WORDS)
    f.release("r0", "r1")
    _add_to(f, total, "r2")
    f("ldr", out := f.take(), word("sp", 0))
    f.move_words("stm", out, total, advance=False)
    return f.finish()


def sum_and_difference() -> list[str]:
    f = Function(arguments=2, saved=("r0", "r1"))
    total = f.load("r1", WORDS, advance=True)
    f.release("r0")
    _add_to(f, total, "r1")
    out, pair = load_pair(f, "sp", 0)
    f.move_words("stm", out, total, advance=True)
    f.move_words("ldm", pair, total, advance=True)
    thumb.subtract_from(f, total, pair)
    f.move_words("stm", out, total, advance=False)
    return f.finish()


def _rows(
    f: Function, window: list[str], a: list[str], b: list[str], addends: list[str]
) -> list[str]:
    """For each word of `a`: window += word * b + addend. Return the words that slide out."""
    finished = []
    for factor, carry in zip(a, addends, strict=True):
        for total, each in zip(window, b, strict=True):
            f("umaal", total, carry, factor, each)
        window.append(carry)
        finished.append(window.pop(0))
    f.release(*a)
    return finished


def _low_half_of_a_times(f: Function, b: list[str], column: int) -> list[str]:
    """Spill the product's low half, and return the window, which is its high half.

    No register is cleared. The high words of the first row's products are the window, and their
    low words are the addends of the other rows.
    """
    first, second = load_pair(f, "r1", 0)
    (lowest, total), (carry, above) = (_product(f, first, each) for each in b[:2])
    f("umaal", total, carry, second, b[0])
    spill(f, [lowest, total], column)

    addends, highs = zip(*(_product(f, first, each) for each in b[2:]), strict=True)
    window = [above, *highs]
    for total, each in zip(window, b[1:], strict=True):
        f("umaal", total, carry, second, each)
    window.append(carry)
    f.release(first, second)
    spill(f, _rows(f, window, load_pair(f, "r1", 2), b, list(addends)), column + 2)
    return window


def multiply() -> list[str]:
    """Operand caching: half of b and a window of four columns stay in registers.

    With a = a0 + 2^128 a1 and b likewise, a0 b1 goes to the stack first. One window then slides
    through a0 b0, a1 b0 and a1 b1, and takes that in as the addends of the last eight rows.
    """
    f = Function(arguments=3, scratch=WORDS + _HALF, saved=("r0", "r2"))
    f.release("r0")

    def address_of_b() -> str:
        f("ldr", pointer := f.take(), word("sp", f.scratch + 1))
        return pointer

    def high_half(pointer: str) -> list[str]:
        half = load_pair(f, pointer, _HALF) + load_pair(f, pointer, _HALF + 2)
        f.release(pointer)
        return half

    b = high_half("r2")
    window = _low_half_of_a_times(f, b, _HALF)
    spill(f, window[:2], WORDS)
    spill(f, window[2:], WORDS + 2)
    f.release(*b)

    b = f.load(pointer := address_of_b(), _HALF)
    f.release(pointer)
    window = _low_half_of_a_times(f, b, 0)
    for row in (_HALF, _HALF + 2):
        spill(f, _rows(f, window, load_pair(f, "r1", row), b, load_pair(f, "sp", row)), row)
    f.release(*b)

    b = high_half(address_of_b())
    high = _rows(f, window, load_pair(f, "r1", _HALF), b, load_pair(f, "sp", WORDS))
    f.release("r1")
    for column, factor in enumerate(load_pair(f, "r1", _HALF + 2), WORDS + 2):
        f("ldr", addend := f.take(), word("sp", column))  # there is no room for both
        high += _rows(f, window, [factor], b, [addend])
    f.release(*b)
    return _fold(f, "sp", high + window, f.constant(WRAP))


def _cross_products(f: Function, a: list[str]) -> None:
    """Spill the sum of a[i] a[j] 2^(32 (i + j)) over i < j, a column at a time.

    UMAAL merges two words of a column and UMULL adds one; each sends a word to the next column.
    """
    carries: list[str] = []
    finished: list[str] = []
    for column in range(1, 2 * WORDS - 1):
        products = [(a[i], a[column - i]) for i in range(WORDS) if i < column - i < WORDS]
        words, carries = carries, []
        missing = len(products) + 1 - len(words)
        if missing > len(f.free):
            spill(f, [finished.pop()], column - 1)
        if missing == 2:
            low, high = _product(f, *products.pop())
            words.append(low)
            carries.append(high)
        elif missing == 1:
            words.append(f.constant(0))
        for product in products:
            carries.append(words.pop())
            f("umaal", words[0], carries[-1], *product)
        (total,) = words
        finished.append(total)
        if column % 2 or not carries:
            spill(f, finished, column + 1 - len(finished))
            finished = []


def square() -> list[str]:
    """a^2 = the squares of its words + 2 * the cross products."""
    f = Function(arguments=2, scratch=2 * WORDS)
    f.release("r0", "r1")
    a = f.load("r1", WORDS)
    _cross_products(f, a)

    two, carry, high = f.constant(2), f.constant(0), []
    for i, each in enumerate(a):
        f.release(each)
        low_word, high_word = _product(f, each, each)
        cross = load_pair(f, "sp", 2 * i)
        if i > 0:  # the cross products have no lowest word, and no highest
            f("umaal", low_word, carry, cross[0], two)
        if i < TOP:
            f("umaal", high_word, carry, cross[1], two)
        else:
            f("add", high_word, high_word, carry)
        f.release(*cross)
        if i < _HALF:
            spill(f, [low_word, high_word], 2 * i)
        else:
            high += [low_word, high_word]
    f.release(two, carry)
    return _fold(f, "sp", high, f.constant(WRAP))


def select(groups: Iterable[int]) -> list[str]:
    """The conditional copy, in groups of words.

    SEL picks each byte by a GE flag. Doubling the bytes of -bit sets all four if `bit` is 1.
    """
    f = Function(arguments=3)
    f("rsb", "r2", "r2", "#0")
    f("uadd8", "r2", "r2", "r2")
    for count in groups:
        kept, offered = f.load("r0", count), f.load("r1", count, advance=True)
        for each, other in zip(kept, offered, strict=True):
            f("sel", each, other, each)
        f.move_words("stm", "r0", kept, advance=True)
        f.release(*kept, *offered)
    return f.finish()


def copy_if() -> list[str]:
    return select((_HALF, _HALF))


def copy_pair_if() -> list[str]:
    return select((_HALF,) * 4)


FUNCTIONS = (copy_if, add_scaled, add, thumb.subtract, multiply, square)
FUNCTIONS_OF_PAIRS = (sum_and_difference, copy_pair_if)
