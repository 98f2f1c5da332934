"""The stretches of each command that the leakage test records."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.microcode.isa import Opcode
from octacurve.rtl.pointmul.blinding import FACTOR_BITS
from octacurve.rtl.pointmul.comb import TEETH
from octacurve.rtl.pointmul.scalarmul import WINDOW_BITS
from octacurve.spec.build import Build
from octacurve.spec.commands import TWINS, Command
from octacurve.spec.regmap import OPERANDS, POINT, Feature

from ..probe.model import SEQUENCER, Probe

STEPS = 16
COUNTER = f"{SEQUENCER}.counter"
_MIDDLE_STEPS = 3  # enough to leave the neutral point, whose zero coordinate no scaling hides
_LONGEST_STRETCH = 100_000


class Role(Enum):
    SETUP = "set-up"
    LOOP = "loop"


class Stretch(NamedTuple):
    """`counter`, if there is one, is written to the loop counter first, to cut a loop short."""

    cycles: int
    counter: int | None
    name: str | None  # without one, it is not recorded
    role: Role


def public_cycles(build: Build, command: Command) -> int:
    """How long a command runs before it first loads a secret or a random operand."""
    microcode, cycles = compile_commands(build), 0
    for step, _ in microcode.listing.walk(microcode.entries[command], bool):
        if step.opcode is Opcode.LOAD and OPERANDS[step.code] is not POINT:
            break
        cycles += step.cycles
    return cycles


class Route:
    """Follows one run to learn where each stretch ends. Every run takes the same cycles."""

    def __init__(self, probe: Probe, build: Build) -> None:
        self._probe, self._build = probe, build
        self._bits = build.curve.field.bits
        self._cut: int | None = None
        self.stretches: list[Stretch] = []

    def through(self, command: Command) -> None:
        is_protected = command in TWINS.values()
        if command in (Command.EXCHANGE_PUBLIC, Command.PROTECTED_EXCHANGE_PUBLIC):
            like = Command.BASE_MULTIPLY if self._build.has(Feature.EDWARDS) else Command.EXCHANGE
            command = TWINS[like] if is_protected else like
        if command is Command.EXCHANGE:
            self._to_loop(self._bits, "Loading and clamping")
            self._steps(STEPS, f"First {STEPS} steps")
        elif command is Command.PROTECTED_EXCHANGE:
            self._to_loop(FACTOR_BITS, "Loading and clamping")
            self._steps(FACTOR_BITS, "Multiplying the order by the blind", Role.SETUP)
            self._to_loop(self._top_limb_bits(), "Adding the scalar")
            self._steps(STEPS, f"First {STEPS} steps")
            self._cut_loop()
            self._through_key_bits()
        elif command in (Command.BASE_MULTIPLY, Command.PROTECTED_BASE_MULTIPLY):
            combs = self._build.profile.combs
            self._edwards(-(-self._bits // (TEETH * combs)), -(-STEPS // combs), 1, is_protected)
        else:
            length = -(-self._bits // WINDOW_BITS) * WINDOW_BITS
            self._edwards(length, STEPS, WINDOW_BITS, is_protected)

    def straight_to_key_bits(self) -> None:
        """The masked ladder alone, with its blinding cut short."""
        # Three bits of the blind put a 1 among the two lowest bits of the top limb.
        cuts = (3, 2) if self._middle_steps_may_be_zeros() else (1, 1)
        for length, steps in zip((FACTOR_BITS, self._top_limb_bits()), cuts, strict=True):
            self._to_loop(length)
            self._cut_loop(steps)
        self._through_key_bits()

    def _middle_steps_may_be_zeros(self) -> bool:
        """With one bit of the blind. The cut would then start the key bits at the neutral point."""
        order = self._build.curve.twist_safe_order
        limbs = [(factor * order >> self._bits) + carry for factor in (2, 3) for carry in (0, 1)]
        return any(limb % (1 << _MIDDLE_STEPS) == 0 for limb in limbs)

    def _top_limb_bits(self) -> int:
        blinded = self._build.curve.twist_safe_order << FACTOR_BITS + 1
        return blinded.bit_length() - 2 * self._bits

    def _through_key_bits(self) -> None:
        """The scalar is added to the lowest of the three limbs."""
        self._to_loop(self._bits)
        self._cut_loop(_MIDDLE_STEPS)
        self._to_loop(self._bits)
        self._steps(STEPS, f"First {STEPS} steps on key bits")

    def _edwards(self, length: int, steps: int, unrolled: int, is_split: bool) -> None:
        self._to_loop(length, "Loading and splitting" if is_split else "Loading")
        self._steps(steps, f"First {STEPS} steps" + ", first share" * is_split)
        if is_split:
            self._cut_loop(unrolled)
            self._to_loop(length, "Changing shares")
            self._steps(steps, f"First {STEPS} steps, second share")

    def _cut_loop(self, steps: int = 1) -> None:
        self._cut = steps - 1
        self._probe.poke(COUNTER, self._cut)
        self._steps(steps)

    def _to_loop(self, length: int, name: str | None = None) -> None:
        def arrives() -> bool:
            return self._follows("counts") and self._probe.peek(COUNTER) == length - 1

        self._add(self._until(arrives), name, Role.SETUP)

    def _steps(self, count: int, name: str | None = None, role: Role = Role.LOOP) -> None:
        self._add(
            sum(self._until(lambda: self._follows("loops")) for _ in range(count)), name, role
        )

    def _follows(self, strobe: str) -> bool:
        """Run one cycle, and return whether the sequencer's `strobe` acted in it."""
        was_high = all(self._probe.peek(f"{SEQUENCER}.{n}") for n in ("steers", f"kind_{strobe}"))
        self._probe.run(1)
        return was_high

    @staticmethod
    def _until(step: Callable[[], bool]) -> int:
        for cycles in range(1, _LONGEST_STRETCH):
            if step():
                return cycles
        raise ValueError("The command no longer has the loops that its route expects.")

    def _add(self, cycles: int, name: str | None, role: Role) -> None:
        self.stretches.append(Stretch(cycles, self._cut, name, role))
        self._cut = None
