"""Every path through the words of a program ROM, with a SKIP free to go either way.

It shares no code with the assembler. `properties/sequencer.sv` holds the hardware to its rules.
"""

from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from builds import PROTECTED

from octacurve.rtl.microcode.assemble import Microcode
from octacurve.rtl.microcode.isa import Opcode, Use
from octacurve.spec.build import Build
from octacurve.spec.commands import Command


def secret_commands(build: Build) -> list[Command]:
    return [c for c in (*PROTECTED, *PROTECTED.values()) if c in build.commands]


class TableError(Exception):
    pass


class Step(NamedTuple):
    opcode: Opcode
    target: int
    number: int
    counted: int
    cycles: int


class State(NamedTuple):
    address: int
    stack: tuple[int, ...] = ()
    counter: int = 0


class Paths(NamedTuple):
    """The least and the most cycles up to the end of the END, and the opcodes on the way."""

    shortest: int
    longest: int
    opcodes: set[Opcode]


def decode(microcode: Microcode) -> list[Step]:
    words = map(microcode.layout.from_bits, microcode.words())
    registers, lengths = microcode.machine.registers, microcode.machine.lengths
    return [
        Step(_opcode(w), w.a * registers + w.destination, w.b, w.indexed, lengths[w.wait])
        for w in words
    ]


def _opcode(word) -> Opcode:
    uses = Use(word.a_use), Use(word.b_use)
    (opcode,) = (each for each in Opcode if each.code == word.opcode and each.uses in ((), uses))
    return opcode


def explore(microcode: Microcode, table: list[Step], command: Command) -> Paths:
    """Raise TableError unless every path from the command's entry comes to an END."""
    machine = microcode.machine
    if any(
        s.cycles < (machine.fetch_cycles if s.opcode.uses else machine.least_cycles) for s in table
    ):
        raise TableError("a word is over before the next is fetched")
    entry = State(command)
    graph, fresh = {}, [entry]
    while fresh:
        state = fresh.pop()
        if state not in graph:
            graph[state] = _successors(microcode, table, state)
            fresh += graph[state]
    try:
        ends_first = list(TopologicalSorter(graph).static_order())
    except CycleError:
        raise TableError("a path goes round for ever") from None

    shortest, longest = {}, {}
    for state in ends_first:
        for time, pick in ((shortest, min), (longest, max)):
            time[state] = table[state.address].cycles + pick(map(time.get, graph[state]), default=0)
    return Paths(shortest[entry], longest[entry], {table[state.address].opcode for state in graph})


def _successors(microcode: Microcode, table: list[Step], state: State) -> list[State]:
    address, stack, counter = state
    step, onward = table[address], (address + 1) % len(table)
    counts = 1 << microcode.counter_bits
    loaded = step.number % counts if step.counted else counter
    target = step.target % len(table)
    match step.opcode:
        case Opcode.END:
            return []
        case Opcode.JUMP:
            return [State(target, stack, loaded)]
        case Opcode.CALL:
            if len(stack) == microcode.stack_depth:
                raise TableError("the stack overflows")
            return [State(target, (*stack, onward), loaded)]
        case Opcode.RETURN:
            if not stack:
                raise TableError("the stack runs empty")
            return [State(stack[-1], stack[:-1], counter)]
        case Opcode.LOOP:
            return [State(target if counter else onward, stack, (counter - 1) % counts)]
        case Opcode.SKIP:
            return [State(each, stack, counter) for each in (onward, target)]
    return [State(onward, stack, counter)]
