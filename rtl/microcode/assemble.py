"""Turns traced commands into the contents of the two ROMs: the program ROM and the constants."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import cycle, pairwise

from amaranth.utils import ceil_log2

from octacurve.spec.commands import Command
from octacurve.spec.packets import Job

from .allocate import allocate
from .flow import Listing
from .hazards import Hazards
from .isa import CUT, Block, Instruction, Opcode, Operand, Use, word_layout
from .pace import pace
from .schedule import merge_copies, schedule
from .signature import SIGNATURE_BITS, cancelling, signature_of
from .trace import Program

TYPICAL_DIGIT_IS_ZERO = (False, True, True, True, True, True)


class Microcode:
    """The program ROM starts with a jump to each command, at the command's code.

    Where the build lacks a command, an END stands there, which reports a fault.
    """

    def __init__(
        self, program: Program, commands: Mapping[Command | Job, Callable[[], None]]
    ) -> None:
        self.machine = machine = program.machine
        jumps: dict[int, Instruction] = {
            command: Instruction(Opcode.JUMP, target=program.routine(body))
            for command, body in commands.items()
        }
        program.close()
        for command, body in commands.items():
            end = program.routines[body][-1].exit
            assert end
            end.code = command.refusal
        self.routines = [(body.__name__, blocks[0]) for body, blocks in program.routines.items()]
        self.entries = {command: int(command) for command in commands}
        codes = range(max(commands) + 1)
        blocks = [Block(exit=jumps.get(code) or Instruction(Opcode.END)) for code in codes]
        blocks += [block for routine in program.routines.values() for block in routine]

        merge_copies(blocks)
        hazards = Hazards(machine)
        for block in blocks:
            schedule(block, hazards)
        draft = Listing(blocks)
        self.addresses = allocate(draft, draft.reachable(self.entries.values()), machine.registers)
        for block in blocks:
            block.body = [step for step in block.body if not self._copies_to_itself(step)]
        self.listing = Listing(blocks)
        if (size := len(self.listing.instructions)) > machine.rom_words:
            raise ValueError(f"The program has {size} words, but the ROM {machine.rom_words}.")
        places = self.listing.reachable(self.entries.values())

        # An abort leaves operations in the pipelines. The wipe lets them run out first.
        for jump in jumps.values():
            if jump.target is jumps[Command.WIPE].target:
                jump.cycles = hazards.horizon
        heat = Counter(step for command in commands for step in self._typical_run(command))
        hazards = Hazards(machine, lambda storage, offset: self.addresses[storage] + offset)
        pace(self.listing, places, hazards, heat)

        self.stack_depth = max(len(place.stack) for place in places)
        self.constants = {
            base + offset: value
            for storage, base in self.addresses.items()
            for offset, value in zip(storage.offsets, storage.constants or (), strict=False)
        }
        steps = self.listing.instructions
        (self.cut,) = {step.cut for step in steps if step.cut} or {0}
        self.counter_bits = max(step.number for step in steps if step.target).bit_length()
        rom_bits = max(max(self.constants, default=0).bit_length(), machine.register_bits)
        position_bits = (machine.element.bits - 1).bit_length()
        self.b_bits = max(
            rom_bits + 1, position_bits, self.counter_bits, SIGNATURE_BITS - machine.register_bits
        )
        longest = machine.lengths.index(max(step.cycles for step in steps))
        self.layout = word_layout(machine, self.b_bits, longest.bit_length())

    def cycles(self, command: Command | Job) -> int:
        """The sequencer's time for a command; for verification, with a typical scalar."""
        return sum(step.cycles for step in self._typical_run(command))

    def words(self) -> list[int]:
        """The program ROM. ENDs fill it up to a power of two, to stop a stray jump."""
        words = {step: self._encode(step) for step in self.listing.instructions}
        self._balance_additions(words)
        for command, entry in self.entries.items():
            jump, *_, end = run = self._typical_run(command)
            words[jump] = self._encode(jump, b=entry.bit_count() % 2 << 1)
            signature = signature_of(entry, ((s.opcode, words[s]) for s in run[:-1]), self.layout)
            b, a = divmod(signature, self.machine.registers)
            words[end] = self._encode(end, a=a, b=b)
        trap = self._encode(Instruction(Opcode.END, cycles=self.machine.fetch_cycles))
        return [*words.values(), *[trap] * ((1 << ceil_log2(len(words))) - len(words))]

    def _balance_additions(self, words: dict[Instruction, int]) -> None:
        """Make what each SKIP passes over, a call of a straight routine, add nothing to the sum."""
        steps = self.listing.instructions
        for skip, call in pairwise(steps):
            if skip.opcode is Opcode.SKIP:
                assert call.target
                assert call.target.exit
                words[call] = self._encode(call, b=self.machine.lengths.index(call.cycles))
                addition = (words[step] for step in (call, *call.target.body, call.target.exit))
                words[call.target.exit] ^= cancelling(addition, self.layout)

    def _typical_run(self, command: Command | Job) -> list[Instruction]:
        digit_is_zero = cycle(TYPICAL_DIGIT_IS_ZERO).__next__
        return [step for step, _ in self.listing.walk(self.entries[command], digit_is_zero)]

    def _copies_to_itself(self, step: Instruction) -> bool:
        ends = step.b, step.destination
        is_copy = step.opcode is Opcode.ADD_PLAIN and not step.a
        places = [
            self.addresses[end.storage] + end.offset
            for end in ends
            if end and end.use is Use.DIRECT and not (end.indexed or end.storage.constants)
        ]
        return is_copy and len(places) == len(ends) and len(set(places)) == 1

    def _address(self, operand: Operand) -> int:
        """The top bit of B's address picks the ROM."""
        in_rom = bool(operand.storage.constants) << self.b_bits - 1
        return in_rom | self.addresses[operand.storage] + operand.offset

    def _encode(self, step: Instruction, **overrides: int) -> int:
        step.check()
        destination = self._address(step.destination) if step.destination else step.code
        a = self._address(step.a) if step.a else step.code
        if step.target:
            a, destination = divmod(self.listing.addresses[step.target], self.machine.registers)
        operands = filter(None, (step.destination, step.b))
        a_use, b_use = step.opcode.uses or (
            CUT if step.cut else step.a.use if step.a else Use.MASKED,
            step.b.use if step.b else Use.DIRECT,
        )
        fields = {
            "opcode": step.opcode.code,
            "destination": destination,
            "a": a,
            "b": self._address(step.b) if step.b else step.number,
            "a_use": a_use,
            "b_use": b_use,
            "indexed": step.counted or any(operand.indexed for operand in operands),
            "wait": self.machine.lengths.index(step.cycles),
        }
        return int(self.layout.const(fields | overrides).as_bits())
