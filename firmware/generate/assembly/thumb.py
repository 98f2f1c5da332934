"""Thumb-2 that needs no long multiplication, for both Cortex-M3 and Cortex-M4."""

from collections.abc import Iterable, Sequence

from .listing import FOLD, TOP, Listing

# Never r9: a system may reserve it, and read it in an interrupt. No macro says that it does.
REGISTERS = (*(f"r{number}" for number in range(13) if number != 9), "lr")
_PRESERVED = tuple(register for register in REGISTERS[4:] if register != "r12")


def braces(registers: Iterable[str]) -> str:
    return "{" + ", ".join(registers) + "}"


def word(base: str, index: int) -> str:
    return f"[{base}, #{4 * index}]"


class Function(Listing):
    """Has every register but its arguments', and `scratch` words at sp.

    The `saved` arguments lie after those words.
    """

    def __init__(self, arguments: int, scratch: int = 0, saved: Sequence[str] = ("r0",)) -> None:
        super().__init__(REGISTERS[arguments:])
        self.scratch = scratch
        self._pushed = braces([*saved, *_PRESERVED])
        self("push", self._pushed)
        if scratch:
            self("sub", "sp", f"#{4 * scratch}")

    def take_in_order(self, count: int) -> list[str]:
        return sorted((self.take() for _ in range(count)), key=REGISTERS.index)

    def load(self, base: str, count: int, *, advance: bool = False) -> list[str]:
        """Return registers that hold the next `count` words at `base`."""
        loaded = self.take_in_order(count)
        self.move_words("ldm", base, loaded, advance=advance)
        return loaded

    def move_words(self, mnemonic: str, base: str, words: Sequence[str], *, advance: bool) -> None:
        """Emit `ldm` or `stm`, which go in the order of the registers' numbers."""
        assert list(words) == sorted(words, key=REGISTERS.index)
        if len(words) > 1:
            self(mnemonic, base + "!" * advance, braces(words))
        else:
            self(mnemonic.replace("m", "r"), words[0], f"[{base}]" + ", #4" * advance)

    def constant(self, value: int) -> str:
        register = self.take()
        self("mov", register, f"#{value}")
        return register

    def fold_top(self, top: str, above: str) -> None:
        """above = 19 * (the bits of above:top from 2^31 up). `top` keeps the others, doubled."""
        self("lsls", top, top, "#1")
        self("adc", above, above, above)
        fold = self.constant(FOLD)
        self("mul", above, above, fold)
        self.release(fold)

    def finish(self) -> list[str]:
        if self.scratch:
            self("add", "sp", f"#{4 * self.scratch}")
        self("pop", self._pushed)
        return self.lines


def _combine(f: Function, total: list[str], b: str, first: str, others: str) -> None:
    """One carry chain over `total` and the words at `b`, whose last carry stays in the flag."""
    for part in (total[:3], total[3:6], total[6:]):
        operands = f.load(b, len(part), advance=True)
        for each, operand in zip(part, operands, strict=True):
            f(first if each == total[0] else others, each, each, operand)
        f.release(*operands)


def add() -> list[str]:
    """a + b = low + 2^255 t, with t at most 3. Return low + 19 t."""
    f = Function(arguments=3)
    total = f.load("r1", TOP + 1)
    f.release("r1")
    _combine(f, total, "r2", "adds", "adcs")
    zero, fold = f.constant(0), f.take()
    f("adc", fold, zero, zero)
    f.fold_top(total[TOP], fold)
    f("adds", total[0], total[0], fold)
    for each in total[1:TOP]:
        f("adcs", each, each, zero)
    f("adc", total[TOP], zero, total[TOP], "lsr #1")
    f.move_words("stm", "r0", total, advance=False)
    return f.finish()


def subtract_from(f: Function, total: list[str], b: str) -> None:
    """a - b = low + 2^255 t, with t from -2 to 1. Return low + 2^255 - 19 (1 - t)."""
    _combine(f, total, b, "subs", "sbcs")
    fold = f.take()
    f("sbc", fold, b, b)
    f("lsls", total[TOP], total[TOP], "#1")
    f("adc", fold, fold, fold)
    factor = f.constant(FOLD)
    f("mls", fold, fold, factor, factor)
    f("subs", total[0], total[0], fold)
    for each in total[1:TOP]:
        f("sbcs", each, each, "#0")
    f("mvn", fold, "#0x80000000")  # with the flag, 2^31 less the borrow
    f("adc", total[TOP], fold, total[TOP], "lsr #1")


def subtract() -> list[str]:
    f = Function(arguments=3)
    total = f.load("r1", TOP + 1)
    f.release("r1")
    subtract_from(f, total, "r2")
    f.move_words("stm", "r0", total, advance=False)
    return f.finish()
