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


def zeros(f: Function, count: int) -> list[str]:
    cleared = [f.constant(0) for _ in range(2 - count % 2)]
    while len(cleared) < count:
        cleared += [f.take(), f.take()]
        f("umull", *cleared[-2:], cleared[0], cleared[0])  # two in one cycle
    return cleared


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
    for group in groups:
        f.move_words("stm", out, group, advance=True)
    f("str", top, word(out, 0))
    return f.finish()


def add_scaled() -> list[str]:
    f = Function(arguments=4)
    f.release("r0", "r2")
    return _fold(f, "r1", f.load("r2", WORDS), "r3")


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


def multiply() -> list[str]:
    """Operand caching: half of b and a window of four columns stay in registers.

    With a = a0 + 2^128 a1 and b likewise, a0 b1 goes to the stack first. One window then slides
    through a0 b0, a1 b0 and a1 b1, and takes that in as the addends of the last eight rows.
    """
    f = Function(arguments=3, scratch=WORDS + _HALF)
    f.release("r0")

    def low_half_of_a_times(b: list[str], column: int) -> list[str]:
        *window, first, second = zeros(f, _HALF + 2)
        spill(f, _rows(f, window, load_pair(f, "r1", 0), b, [first, second]), column)
        spill(f, _rows(f, window, load_pair(f, "r1", 2), b, zeros(f, 2)), column + 2)
        return window

    b = load_pair(f, "r2", _HALF) + load_pair(f, "r2", _HALF + 2)
    window = low_half_of_a_times(b, _HALF)
    spill(f, window[:2], WORDS)
    spill(f, window[2:], WORDS + 2)
    f.release(*b)

    b = f.load("r2", _HALF, advance=True)
    window = low_half_of_a_times(b, 0)
    for row in (_HALF, _HALF + 2):
        spill(f, _rows(f, window, load_pair(f, "r1", row), b, load_pair(f, "sp", row)), row)
    f.release(*b, "r2")

    b = f.load("r2", _HALF)
    high = _rows(f, window, load_pair(f, "r1", _HALF), b, load_pair(f, "sp", WORDS))
    addends = load_pair(f, "sp", WORDS + 2)
    f.release("r1")
    high += _rows(f, window, load_pair(f, "r1", _HALF + 2), b, addends)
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
        if missing == 2:
            words.append(f.take())
            carries.append(f.take())
            f("umull", words[-1], carries[-1], *products.pop())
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
        low_word, high_word = f.take(), f.take()
        f("umull", low_word, high_word, each, each)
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

    SEL picks each byte by a GE flag. 0 - (-bit) sets all four of them if `bit` is 0.
    """
    f = Function(arguments=3)
    zero = f.constant(0)
    f("rsb", "r2", "r2", "#0")
    f("usub8", zero, zero, "r2")
    for count in groups:
        kept, offered = f.load("r0", count), f.load("r1", count, advance=True)
        for each, other in zip(kept, offered, strict=True):
            f("sel", each, each, other)
        f.move_words("stm", "r0", kept, advance=True)
        f.release(*kept, *offered)
    return f.finish()


def copy_if() -> list[str]:
    return select((_HALF, _HALF))


FUNCTIONS = (copy_if, add_scaled, thumb.add, thumb.subtract, multiply, square)
