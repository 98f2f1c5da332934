"""Orders the operations of each block: copies are merged away, then a list scheduler runs."""

from collections import Counter, deque
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cache, reduce
from operator import or_

from .hazards import Hazards
from .isa import PRODUCTS, SUMS, Block, Instruction, Opcode, Operand, Storage, Use

LONG_LOOP_PRODUCTS = 9
LONGEST_MOVE = 2
Order = tuple[int, ...]  # of a block's products, by their places in its body


def merge_copies(blocks: list[Block]) -> None:
    """Let an operation write straight to the variable that its result is copied to."""
    mentions = Counter(
        operand.storage for block in blocks for step in block.body for operand in _operands(step)
    )
    for block in blocks:
        for move in list(block.body):
            _merge_copy(block.body, move, mentions)


def _operands(instruction: Instruction) -> list[Operand]:
    return [*instruction.sources(), *filter(None, [instruction.destination])]


def _touches(operand: Operand | None, variable: Operand) -> bool:
    return bool(
        operand and operand.storage is variable.storage and operand.reach() & variable.reach()
    )


def _merge_copy(body: list[Instruction], move: Instruction, mentions: Counter[Storage]) -> None:
    value, variable = move.b, move.destination
    if move.opcode is not Opcode.ADD_PLAIN or move.a or not value or not variable:
        return
    if value.use is not Use.DIRECT or len(value.storage.offsets) > 1:
        return
    users = [step for step in body for operand in _operands(step) if _touches(operand, value)]
    if len(users) < mentions[value.storage] or not _touches(users[0].destination, value):
        return
    if any(_touches(operand, value) for operand in users[0].sources()):
        return
    if variable.indexed and (users[0].opcode not in SUMS or len(users) > 2):
        return

    first, at, last = body.index(users[0]), body.index(move), body.index(users[-1])
    too_early = [operand for step in body[first + 1 : at] for operand in _operands(step)]
    overwritten = [step.destination for step in body[at + 1 : last]]
    rewritten = [step.destination for step in body[at + 1 :]]
    if any(_touches(operand, variable) for operand in too_early + overwritten):
        return
    if any(_touches(operand, value) for operand in rewritten):
        return

    body.remove(move)
    mentions[variable.storage] += len(users) - 2
    for step in users:
        for role in ("destination", "a", "b"):
            if _touches(operand := getattr(step, role), value):
                setattr(step, role, replace(variable, use=operand.use))


def schedule(block: Block, hazards: Hazards) -> None:
    """Products go in the order written, each as early as it can; the rest fills the gaps.

    The best order for a long loop differs from machine to machine, so there a product moves
    forward for as long as that shortens the loop.
    """
    body, again = block.body, [copy(step) for step in block.body]
    order = tuple(at for at, step in enumerate(body) if step.opcode in PRODUCTS)
    if block.exit and block.exit.opcode is Opcode.LOOP and len(order) >= LONG_LOOP_PRODUCTS:
        closing = block.exit

        @cache
        def cycles(order: Order) -> int:
            return _period([*_fitted(body, again, order, hazards), closing], hazards)

        while cycles(moved := min(_moves(order), key=cycles)) < cycles(order):
            order = moved
    block.body = _fitted(body, again, order, hazards)


def _moves(order: Order) -> Iterator[Order]:
    for source, product in enumerate(order):
        for target in range(max(source - LONGEST_MOVE, 0), source):
            yield (*order[:target], product, *order[target:source], *order[source + 1 :])


def _period(loop: list[Instruction], hazards: Hazards) -> int:
    """The cycles of the third turn, by which the loop has settled."""
    time, issued = 0, deque[tuple[Instruction, int]](maxlen=len(loop))
    for _ in range(3):
        began = time
        for step in loop:
            taken = reduce(
                or_, (hazards.spacing(s, step).forbidden >> time - t for s, t in issued), 0
            )
            time += (~taken & taken + 1).bit_length() - 1
            issued.append((step, time))
    return time - began


def _fitted(
    body: list[Instruction], again: list[Instruction], order: Order, hazards: Hazards
) -> list[Instruction]:
    """Blocks that matter repeat, so each is fitted behind a copy of itself. Nothing goes before
    the most urgent, or its wait would be inside the block, and the same for every caller."""
    times: dict[Instruction, int] = {}
    for steps in (again, body):
        start = max(times.values(), default=-1) + 1
        earlier = list(times)
        for step in _by_urgency(steps, order, hazards):
            before = earlier + steps[: steps.index(step)]
            times[step] = _first_gap(step, start, set(before), times, hazards)
            if len(times) == len(earlier) + 1:
                start = times[step]
    return sorted(body, key=times.__getitem__)


def _by_urgency(body: list[Instruction], products: Order, hazards: Hazards) -> list[Instruction]:
    order: list[Instruction] = []

    def visit(step: Instruction) -> None:
        if step not in order:
            for before in body[: body.index(step)]:
                if hazards.spacing(before, step).ordered:
                    visit(before)
            order.append(step)

    for step in [*(body[at] for at in products), *body]:
        visit(step)
    return order


def _first_gap(
    step: Instruction,
    time: int,
    written_before: set[Instruction],
    times: dict[Instruction, int],
    hazards: Hazards,
) -> int:
    taken: list[range] = []
    for other, at in times.items():
        behind, ahead = hazards.spacing(other, step), hazards.spacing(step, other)
        must_follow = behind.ordered and other in written_before
        taken.append(range(0 if must_follow else at - ahead.least + 1, at + behind.least))
        taken += [range(at + clash.start, at + clash.stop) for clash in behind.clashes]
    for span in sorted(taken, key=lambda span: span.start):
        if time in span:
            time = span.stop
    return time
