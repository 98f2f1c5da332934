"""One step of the Montgomery ladder, as the compiler schedules it for the `fast` build."""

from itertools import accumulate

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.machine import Machine
from octacurve.rtl.microcode.assemble import Microcode
from octacurve.rtl.microcode.disassemble import disassemble
from octacurve.rtl.microcode.isa import Instruction, Opcode, Unit
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.multiplier_plan import Plan

from .canvas import AMBER, BLUE, DEEP_BLUE, FAINT, GREEN, GREY, Canvas

LEFT, TOP, ROW, CYCLE = 265, 50, 16, 2.4
KEY = {
    "A product, from issue to its last word": BLUE,
    "Its digit steps": DEEP_BLUE,
    "A sum": GREEN,
    "A key bit": AMBER,
}


def draw_ladder_step() -> str:
    microcode = compile_commands(Build())
    addresses = _ladder_loop(microcode)
    steps = [microcode.listing.instructions[address] for address in addresses]
    lines = [line.split()[2:] for line in disassemble(microcode) if not line.endswith(":")]
    *issues, total = accumulate((step.cycles for step in steps), initial=0)
    bottom = TOP + ROW * len(steps)

    canvas = Canvas(f"A ladder step takes {total} cycles", 800, bottom + 45)
    for cycle in range(0, total, 20):
        canvas.line((_x(cycle), TOP - 6), (_x(cycle), bottom), colour=FAINT)
        canvas.text(_x(cycle), TOP - 15, str(cycle))
    canvas.text(LEFT - 15, TOP - 15, "Cycle", "end")
    canvas.dashes((_x(total), TOP - 26), (_x(total), bottom))
    canvas.text(_x(total) + 30, 14, f"The next step begins at {total}", "end")
    for row, (address, step, issue) in enumerate(zip(addresses, steps, issues, strict=True)):
        y = TOP + ROW * row
        canvas.code(12, y + ROW / 2, " ".join(lines[address]))
        for start, length, fill in _spans(microcode.machine, step):
            canvas.bar(_x(issue + start), y + 2, CYCLE * length, ROW - 4, fill)

    x = 60.0
    for meaning, fill in KEY.items():
        canvas.bar(x, bottom + 18, 20, 12, fill)
        canvas.text(x + 26, bottom + 24, meaning, "start")
        x += 55 + 6.5 * len(meaning)
    return canvas.svg()


def _x(cycle: int) -> float:
    return LEFT + CYCLE * cycle


def _ladder_loop(microcode: Microcode) -> range:
    """The exchange's first loop."""
    listing = microcode.listing
    run = listing.walk(microcode.entries[Command.EXCHANGE], lambda: False)
    loop = next(step for step, _ in run if step.opcode is Opcode.LOOP)
    assert loop.target
    return range(listing.addresses[loop.target], listing.instructions.index(loop) + 1)


def _spans(machine: Machine, step: Instruction) -> list[tuple[int, int, str]]:
    """Return the start, the length and the colour of each of an instruction's bars."""
    words, short = machine.element.words, step.opcode is Opcode.MULTIPLY_SHORT
    match step.opcode.unit:
        case Unit.MULTIPLIER:
            assert isinstance(machine.plan, Plan)
            first_step = machine.product_start + machine.plan.sum_time
            return [
                (0, machine.product_write(short=short) + words, BLUE),
                (first_step, machine.plan.period(short=short), DEEP_BLUE),
            ]
        case Unit.ADDSUB:
            return [(0, machine.sum_write(plain=False) + words, GREEN)]
        case Unit.SELECTOR:
            return [(0, machine.test_done, AMBER)]
        case _:
            return [(0, machine.fetch_cycles, GREY)]
