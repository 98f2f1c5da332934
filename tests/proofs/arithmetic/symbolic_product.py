"""Runs one product through the multiplier's netlist, on symbols, backwards from its outputs.

A bit is 0, 1, a bit of X, a bit of a word, or None for unknown. Unknown are: all data from before
the start, the inputs outside this product's cycles, and a control net that the other products can
change. So what is proved holds whatever runs before and after.
"""

from collections import defaultdict
from functools import reduce
from itertools import count, product
from operator import and_
from typing import NamedTuple

from operand_timing import operand_words
from word_algebra import (
    ONE,
    Decider,
    Word,
    WordBit,
    accumulate,
    choice,
    expand,
    may_be_nonzero,
    stays_below,
    sum_bits,
    value_of,
)
from word_netlist import GATES

from octacurve.rtl.lib.unit import ANNOUNCE_LEAD
from octacurve.spec.multiplier_plan import SMALL_BITS

BANK_REGISTERS = ("bank", "write_bank")  # all that a product inherits from those before it


class NotProvedError(Exception):
    pass


class Case(NamedTuple):
    """The bits of X that are taken to be set, and clear."""

    ones: int = 0
    zeros: int = 0


class UndecidedError(Exception):
    """A gate or an address needs the value of the bit of X with this mask."""


def prove_products(netlist, graph, plan, *, short):
    """Raise NotProvedError unless every product of this length is right and weakly reduced."""
    lanes, nets = graph.lanes, netlist.nets
    firsts = []
    inherited = [name for name in BANK_REGISTERS if name in nets]
    for banks in product((0, 1), repeat=len(inherited)):
        values = zip(("start", "mode", *inherited), (1, short, *banks), strict=True)
        firsts.append(reduce(and_, (_lanes_where(lanes, nets[n][0], v) for n, v in values)))
    assert any(firsts)
    for first in filter(None, firsts):
        SymbolicProduct(netlist, graph, plan, first, short).check()


def _lanes_where(lanes, net, value):
    return lanes[net] if value else ~lanes[net]


class SymbolicProduct:
    """Time 0 is the start, which is one of the moves in the mask `first`."""

    def __init__(self, netlist, graph, plan, first, short):
        self._netlist, self._graph = netlist, graph
        self._element = element = plan.element
        self._latency = plan.latency(short=short)
        self._possible = graph.futures(first, self._latency + element.words)
        self._x_limit = 1 << SMALL_BITS if short else element.limit
        self._outputs, self._contents, self._controls = {}, {}, {}

        width, nets = element.word_bits, netlist.nets
        self._y = [Word((1 << width) - 1) for _ in range(element.words - 1)]
        self._y.append(Word(element.limit - 1 >> element.top_word_shift))
        self._tag = Word((1 << len(nets["tag"])) - 1).bits(len(nets["tag"]))
        self._inputs = {(net, 0): bit for net, bit in zip(nets["tag"], self._tag, strict=True)}
        for time, word in operand_words(plan, "a", short=short).items():
            for index, bit in enumerate(self._y[word].bits(width)):
                self._inputs[nets["a"][index], time] = bit
        for time, word in operand_words(plan, "b", short=short).items():
            for index in range(width):
                weight = 1 << word * width + index
                x_bit = Decider(weight) if weight < self._x_limit else 0
                self._inputs[nets["b"][index], time] = x_bit

        # The weight of each Decider in X and in Y. The first column has no pending carry.
        self._edges = plan.edges if element.words == 1 else ()
        self._x_weights = {1 << position: 1 << position for position in range(element.bits)}
        self._y_weights = {}
        masks = (1 << position for position in count(element.bits))
        for port, weights in (("b", self._x_weights), ("a", self._y_weights)):
            for net, edge in zip(nets[port][width:], self._edges, strict=True):
                mask = next(masks)
                self._inputs[net, 0] = Decider(mask) if edge else 0
                weights[mask] = 1 << edge if edge else 0

    def _is_possible(self, monomial):
        """Whether X can have all of those bits set."""
        return monomial % (1 << self._element.bits) < self._x_limit

    def check(self):
        element, nets = self._element, self._netlist.nets
        announced = self._bits(
            nets["announce"] + nets["result_tag"], self._latency - ANNOUNCE_LEAD, Case()
        )
        if announced != [1, *self._tag]:
            raise NotProvedError("the product is not announced with its tag")

        error, maximum = defaultdict(int), 0
        integer, carries = nets["result"][: element.word_bits], nets["result"][element.word_bits :]
        parts = [(integer, n, n * element.word_bits) for n in range(element.words)]
        parts += [([net], 0, edge) for net, edge in zip(carries, self._edges, strict=True)]
        for part, delay, shift in parts:
            word = self._number(part, self._latency + delay, Case())
            accumulate(error, word.form, 1 << shift)
            maximum += word.maximum << shift
        is_reduced = maximum < element.limit or stays_below(error, element.limit)
        y = {(0, word, 0): 1 << n * element.word_bits for n, word in enumerate(self._y)}
        y |= {(mask, ONE, 0): weight for mask, weight in self._y_weights.items()}
        for mask, weight in self._x_weights.items():
            accumulate(error, y, -weight, mask)
        # What may remain: the overflows, times p, and bits that were cut off a sum but are zero.
        for (_, word, shift), factor in expand(error, self._is_possible).items():
            if factor % element.field.p and may_be_nonzero(word, shift, self._is_possible):
                raise NotProvedError("the product differs from X * Y mod p")
        if not is_reduced:
            raise NotProvedError("the product may reach the limit")

    def _number(self, nets, time, case):
        """The value of `nets` as one form, over all the cases of the digit that it depends on."""
        try:
            bits = self._bits(nets, time, case)
        except UndecidedError as undecided:
            (x_bit,) = undecided.args
        else:
            if None in bits:
                raise NotProvedError(f"an unknown bit reaches the product, in cycle {time}")
            return value_of(bits)
        if_clear = self._number(nets, time, Case(case.ones, case.zeros | x_bit))
        if not self._is_possible(case.ones | x_bit):
            return if_clear
        return choice(
            x_bit, if_clear, self._number(nets, time, Case(case.ones | x_bit, case.zeros))
        )

    def _bits(self, nets, time, case):
        data, drivers = self._graph.data, self._netlist.drivers
        bits, latest = [], None
        for net in nets:
            if net not in data:
                bits.append(self._control(net, time))
            elif net not in drivers:
                bits.append(self._inputs.get((net, time)))
            else:
                cell, index = drivers[net]
                if cell is not latest:
                    latest, output = cell, self._output(cell, time, case)
                bits.append(output[index])
        return bits

    def _control(self, net, time):
        if (net, time) not in self._controls:
            self._controls[net, time] = self._certainty(self._graph.lanes[net], time)
        return self._controls[net, time]

    def _certainty(self, lanes, time):
        possible = self._possible[time]
        lanes &= possible
        return 1 if lanes == possible else None if lanes else 0

    def _output(self, cell, time, case):
        """Most outputs need no digit: work those out once, not in every case."""
        for tried in (Case(), case):
            key = cell, time, tried
            if key not in self._outputs:
                try:
                    self._outputs[key] = self._evaluate(cell, time, tried)
                except UndecidedError as undecided:
                    (self._outputs[key],) = undecided.args
            if isinstance(self._outputs[key], list):
                return self._outputs[key]
        raise UndecidedError(self._outputs[key])

    def _evaluate(self, cell, time, case):
        pins, unknown = cell.pins, [None] * len(cell.output)
        if cell.kind == "$dff":
            return self._bits(pins["D"], time - 1, case) if time else unknown
        if cell.kind == "$add":
            return self._sum(pins["A"], pins["B"], time, len(cell.output))
        if cell.kind == "$mux":
            select = self._decided(pins["S"], time, case)
            return unknown if select is None else self._bits(pins["AB"[select]], time, case)
        if cell.kind == "$mem_v2":
            address = self._decided(pins["RD_ADDR"], time, case)
            written = None if address is None else self._last_write(cell, address, time)
            return unknown if written is None else self._bits(pins["WR_DATA"], written, case)
        return [self._gate(GATES[cell.kind], self._bits(cell.inputs_of(0), time, case), case)]

    def _sum(self, a, b, time, width):
        """1 + c carries just as c + c does, and then the sum is even, which the algebra can see."""
        is_one = a[:1] == ["1"]
        operands = [b[0], *a[1:]] if is_one else a, b
        bits = sum_bits(*(self._number(each, time, Case()) for each in operands), width)
        return [None, *bits[1:]] if is_one else bits

    def _decided(self, nets, time, case):
        bits = [_decide(bit, case) for bit in self._bits(nets, time, case)]
        known = all(bit in (0, 1) for bit in bits)
        return sum(bit << n for n, bit in enumerate(bits)) if known else None

    def _gate(self, function, bits, case):
        symbols = [bit for bit in bits if bit not in (0, 1)]
        if len(symbols) <= 1:
            low, high = (function(*(v if b in symbols else b for b in bits)) & 1 for v in (0, 1))
            if low == high:
                return low
            if high:
                return symbols[0]
            if isinstance(symbols[0], WordBit):
                return symbols[0]._replace(inverted=not symbols[0].inverted)
        decided = [_decide(bit, case) for bit in bits]
        return None if decided == bits else self._gate(function, decided, case)

    def _last_write(self, memory, address, time):
        """The cycle in which the word that is read at `time` was written, if that is certain."""
        if (memory, address) not in self._contents:
            lanes, pins = self._graph.lanes, memory.pins
            hits = lanes[pins["WR_EN"][0]]
            for n, net in enumerate(pins["WR_ADDR"]):
                hits &= _lanes_where(lanes, net, address >> n & 1)
            history = [None]
            for cycle in range(len(self._possible)):
                history.append({0: history[-1], 1: cycle}.get(self._certainty(hits, cycle)))
            self._contents[memory, address] = history
        return self._contents[memory, address][time]


def _decide(bit, case):
    if not isinstance(bit, Decider):
        return bit
    if not bit.mask & (case.ones | case.zeros):
        raise UndecidedError(bit.mask)
    return int(bool(bit.mask & case.ones))
