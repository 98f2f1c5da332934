"""Exact integer algebra on the words of a datapath.

A *form* is a polynomial: a dict from terms to coefficients. A term (monomial, word, shift) is the
product of the Deciders that the mask `monomial` names, times floor(word / 2^shift). So a slice of
a word is a difference of two terms, and a carry that one adder hands to the next cancels.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple


@dataclass(eq=False)
class Word:
    """An integer from 0 to `maximum`: an input, or the exact sum that `form` gives."""

    maximum: int
    form: dict | None = None
    age: int = field(default_factory=count().__next__)

    def bits(self, width):
        length = self.maximum.bit_length()
        return [WordBit(self, index) if index < length else 0 for index in range(width)]


class WordBit(NamedTuple):
    word: Word
    index: int
    inverted: bool = False


class Decider(NamedTuple):
    """A bit that gates and addresses may depend on: one of X, or a pending carry."""

    mask: int


ONE = Word(1)  # stands for the constant


class Bounded(NamedTuple):
    form: dict
    maximum: int


def value_of(bits):
    """The number that `bits` spell, each of them 0, 1, a Decider or a WordBit."""
    runs, form, maximum = [], defaultdict(int), 0
    for position, bit in enumerate(bits):
        if bit == 0:
            continue
        if not isinstance(bit, WordBit):
            form[0 if bit == 1 else bit.mask, ONE, 0] += 1 << position
            maximum += 1 << position
            continue
        word, index, inverted = bit
        if runs and runs[-1][:3] == [word, inverted, position - index] and runs[-1][4] == index:
            runs[-1][4] += 1
        else:
            runs.append([word, inverted, position - index, index, index + 1])

    for word, inverted, offset, low, high in runs:
        sign, ones = 1 - 2 * inverted, (1 << high - low) - 1
        form[0, word, low] += sign << offset + low
        if word.maximum >> high:
            form[0, word, high] -= sign << offset + high
        form[0, ONE, 0] += inverted * ones << offset + low
        maximum += (ones if inverted else min(word.maximum >> low, ones)) << offset + low
    return Bounded(form, maximum)


def choice(x_bit, if_clear, if_set):
    """One of two numbers, picked by the bit of X that the mask `x_bit` names."""
    form = defaultdict(int, if_clear.form)
    accumulate(form, if_set.form, 1, x_bit)
    accumulate(form, if_clear.form, -1, x_bit)
    return Bounded(form, max(if_clear.maximum, if_set.maximum))


def sum_bits(a, b, width):
    """The low bits of a + b."""
    form = defaultdict(int, a.form)
    accumulate(form, b.form, 1)
    form = {term: factor for term, factor in form.items() if factor}
    # Known zeros at the bottom, such as the one under a carry in, are no part of the word.
    zeros = min(((factor & -factor).bit_length() - 1 for factor in form.values()), default=0)
    word = Word(a.maximum + b.maximum >> zeros, {t: factor >> zeros for t, factor in form.items()})
    return ([0] * zeros + word.bits(width))[:width]


def accumulate(total, form, scale, monomial=0):
    for (own, word, shift), factor in form.items():
        total[own | monomial, word, shift] += scale * factor


def expand(form, is_possible):
    """Replace every whole sum by its operands, the latest first. `is_possible` judges monomials."""
    by_word = defaultdict(lambda: defaultdict(int))
    for term, factor in form.items():
        by_word[term[1]][term] += factor
    rest = {}
    while by_word:
        word = max(by_word, key=lambda word: word.age)
        for (monomial, _, shift), scale in by_word.pop(word).items():
            if not scale or not is_possible(monomial):
                continue
            if shift or word.form is None:
                rest[monomial, word, shift] = scale
                continue
            for (own, operand, operand_shift), factor in word.form.items():
                by_word[operand][own | monomial, operand, operand_shift] += scale * factor
    return rest


def stays_below(form, limit):
    """Whether that follows once the latest sums are replaced by their operands, so that the carries
    between them cancel. It gives up where a Decider comes in."""
    by_word = defaultdict(lambda: defaultdict(int))

    def add(form, scale):
        for (monomial, word, shift), factor in form.items():
            by_word[word][shift] += scale * factor
            if monomial and factor:
                return False
        return True

    def most(word, factors):
        if word is ONE:
            return factors[0]
        bits = range(word.maximum.bit_length())
        return sum(
            max(sum(f << bit - s for s, f in factors.items() if s <= bit), 0) for bit in bits
        )

    is_plain = add(form, 1)
    while is_plain and sum(most(*each) for each in by_word.items()) >= limit:
        sums = [word for word, factors in by_word.items() if word.form and factors.get(0)]
        latest = max(sums, key=lambda word: word.age, default=None)
        is_plain = latest is not None and add(latest.form, by_word[latest].pop(0))
    return is_plain


def may_be_nonzero(word, shift, is_possible):
    """Whether floor(word / 2^shift) can exceed zero, by a closer look than `word.maximum` takes.

    That bound lets a segment and the one below it peak separately. Writing a carry in as at most
    (the sum below) / 2^n bounds the two together.
    """
    for term, factor in (word.form or {}).items():
        monomial, below, n = term
        if n and factor > 0:
            scaled = defaultdict(int, {(monomial, below, 0): factor})
            accumulate(scaled, word.form, 1 << n)
            del scaled[term]
            terms = expand(scaled, is_possible).items()
            maximum = sum(max(scale, 0) * (w.maximum >> k) for (_, w, k), scale in terms)
            if not maximum >> n + shift:
                return False
    return True
