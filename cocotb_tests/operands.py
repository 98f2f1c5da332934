"""Values that stress carries. Random ones almost never do."""

import os
import random


def effort():
    return int(os.environ.get("EFFORT", "1"))


def edge_values(p, limit, word_bits):
    k = p.bit_length()
    centres = [0, p, 2**k, limit, 2 ** (k - 1), 2**k - p, 2 ** (k - 3)]
    centres += [1 << shift for shift in range(word_bits, k, word_bits)]
    centres += [2**k - (1 << shift) for shift in range(word_bits, k, word_bits)]
    values = {centre + step for centre in centres for step in (-1, 0, 1)}
    values |= {int(digit * k, 8) % 2**k for digit in "1234567"}
    return sorted(value for value in values if 0 <= value < limit)


def runs_of_ones(limit):
    """A value made of a few long runs of equal bits."""
    value = 0
    for _ in range(random.randint(1, 5)):
        value ^= (1 << random.randint(1, limit.bit_length())) - 1
    return value % limit


def awkward(edges, limit):
    return random.choice([random.choice(edges), runs_of_ones(limit), random.randrange(limit)])


def split(value, element):
    return [
        value >> element.word_bits * n & (1 << element.word_bits) - 1 for n in range(element.words)
    ]


def join(words, element):
    return sum(word << element.word_bits * n for n, word in enumerate(words))


def to_port(value, plan):
    """Return its words. A whole element has some of its value as pending carries."""
    element = plan.element
    if element.words > 1:
        return split(value, element)
    carries = 0
    for index, edge in enumerate(plan.edges):
        if 0 < edge < value.bit_length() and random.random() < 0.5:
            value, carries = value - (1 << edge), carries | 1 << index
    return [value | carries << element.bits]


def from_port(words, plan):
    carries, value = divmod(join(words, plan.element), 1 << plan.element.bits)
    edges = plan.edges if carries else ()
    return value + sum((carries >> index & 1) << edge for index, edge in enumerate(edges))
