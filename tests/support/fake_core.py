"""The core's registers, with the Python reference behind them, and the hooks of an RTOS."""

from builds import PROTECTED

from octacurve.sim import reference as ref
from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.curves import CURVES
from octacurve.spec.regmap import Outcome

COMMAND_POLLS, WIPE_POLLS = 3, 2
_PLAIN = {twin: command for command, twin in PROTECTED.items()}


def _pack(register, **fields):
    return sum(value << register.field(name).offset for name, value in fields.items())


class FakeCore:
    """Time passes only when `status` is read.

    `intercept(register, value)` sees each access first, with no value for a read. If it returns
    a number, that is what is read, or the write is lost.
    """

    def __init__(self, curve="25519"):
        self.map = Build(curve=CURVES[curve])
        self._size = 4 * self.map.operand_words
        self.intercept = lambda register, value: None
        self.tamper = lambda outcome, result: (outcome, result)
        self.on_wait = lambda: None
        self.stuck = False
        self.commands = []  # each with its two random operands
        self.shares = []  # of each protected one
        self.accesses = self.locks = self.waits = self.interrupts = 0
        self.reset()

    def reset(self):
        self.pending = self.enabled = 0
        self._wipe(None)

    def abort(self):
        self.pending = 0
        self._wipe(Outcome.ABORTED)

    @property
    def interrupt(self):
        return bool(self.pending & self.enabled)

    @property
    def is_clean(self):
        """Idle and quiet, with nothing left of any command."""
        left = self.dirty or any(map(any, self.operands.values()))
        return not (left or self.polls_left or self.pending or self.enabled or self.locks)

    def lock(self):
        self.locks += 1

    def unlock(self):
        assert self.locks > 0
        self.locks -= 1

    def wait(self):
        self.waits += 1
        self.on_wait()

    def read(self, offset):
        register, at = self._locate(offset)
        assert register.access != "write"
        self.accesses += 1
        if (value := self.intercept(register, None)) is not None:
            return value
        if register is regmap.STATUS:
            return self.poll()
        if register is regmap.RESULT:
            readable = not self.polls_left and self.outcome == Outcome.OK
            return ref.to_int(self.result[at : at + 4]) if readable else 0
        return {
            regmap.ID: regmap.IDENTITY,
            regmap.VERSION: _pack(regmap.VERSION, major=1, minor=regmap.VERSION_MINOR),
            regmap.EV_PENDING: self.pending,
            regmap.CAPABILITIES: _pack(regmap.CAPABILITIES, curve=self.map.curve.code),
        }[register]

    def write(self, offset, value):
        register, at = self._locate(offset)
        assert register.access != "read"
        assert self.locks or register is regmap.EV_PENDING
        self.accesses += 1
        if self.intercept(register, value) is not None:
            return
        if register is regmap.ABORT:
            self.abort()
        elif register is regmap.EV_PENDING:
            self.pending &= ~value
        elif register is regmap.EV_ENABLE:
            self.enabled = value
            self.interrupts += self.interrupt
        elif self.polls_left:
            self.busy_write = 1
        elif register is regmap.COMMAND:
            self._start(Command(value))
        else:
            self.operands[register][at : at + 4] = value.to_bytes(4, "little")
            self._written.add(offset)

    def _start(self, command):
        self.pending = 0
        words = range(0, 4 * self.map.needed_words, 4)
        if {each.offset + at for each in command.needs for at in words} - self._written:
            self._wipe(Outcome.MISSING_OPERAND)
        else:
            self.outcome, self.result = self.tamper(*self._execute(command))
            self._erase_operands()
            self.polls_left, self.dirty, self.busy_write = COMMAND_POLLS, True, 0

    def poll(self):
        if self.polls_left and not self.stuck:
            self.polls_left -= 1
            if not self.polls_left and self.outcome is not None:
                self.pending = 1
                self.interrupts += self.interrupt
        done = not self.polls_left and self.outcome is not None
        return _pack(
            regmap.STATUS,
            busy=self.polls_left > 0,
            done=done,
            busy_write=self.busy_write,
            outcome=self.outcome if done else 0,
        )

    def _locate(self, offset):
        (register,) = (
            r for r in regmap.REGISTERS if 0 <= offset - r.offset < 4 * self.map.sized(r).words
        )
        assert offset % 4 == 0
        return register, offset - register.offset

    def _erase_operands(self):
        self.operands = {register: bytearray(self._size) for register in regmap.OPERANDS}
        self._written = set()

    def _wipe(self, outcome):
        self._erase_operands()
        self.outcome, self.result, self._kept = outcome, b"", None
        self.polls_left, self.dirty, self.busy_write = WIPE_POLLS, False, 0

    def _unmasked(self, command, masked, mask):
        """The real core neither clamps nor cuts a scalar that has a mask."""
        curve = self.map.curve
        self.shares.append((ref.to_int(masked), ref.to_int(mask)))
        value = (ref.to_int(masked) - ref.to_int(mask)) % 2 ** (curve.field.bits + 1)
        scalar = ref.to_bytes(value, curve.operand_bytes)
        assert value < 2**curve.field.bits
        assert "EXCHANGE" not in command.name or ref.MONTGOMERY[curve.name].clamp(scalar) == value
        return scalar

    def _execute(self, command):
        assert command in self.map.commands
        curve = self.map.curve
        assert not any(any(each[curve.operand_bytes :]) for each in self.operands.values())
        operands = (bytes(each[: curve.operand_bytes]) for each in self.operands.values())
        scalar, point, r, s, *random = operands
        scale, blind = (ref.to_int(each) % 2**curve.field.bits for each in random)
        self.commands.append((command, scale, blind))
        if command.is_protected and not (scale % curve.field.p and blind):
            return Outcome.NO_RANDOMNESS, b""
        if command.is_protected:
            scalar = self._unmasked(command, scalar, s)
        if command == Command.EXCHANGE_CONFIRM:
            is_same = (scalar, point, scale, blind, ref.to_int(r)) == self._kept
            outcome = Outcome.OK if is_same else Outcome.BAD_SIGNATURE
            return outcome, ref.to_bytes(regmap.VERDICT_VALID)
        command = _PLAIN.get(command, command)
        if command == Command.EXCHANGE_PUBLIC:
            command, point = Command.EXCHANGE, ref.to_bytes(curve.base_u, curve.operand_bytes)
        if command == Command.EXCHANGE:
            shared = ref.MONTGOMERY[curve.name].exchange(scalar, point)
            self._kept = scalar, point, scale, blind, ref.to_int(shared)
            return Outcome.OK if any(shared) else Outcome.ZERO_RESULT, shared
        edwards = ref.EDWARDS[curve.name]
        if command == Command.VERIFY:
            assert ref.to_int(scalar) < curve.order
            valid = edwards.verify_equation(point, r + s, ref.to_int(scalar))
            outcome = Outcome.OK if valid else Outcome.BAD_SIGNATURE
            return outcome, edwards.to_bytes(regmap.VERDICT_VALID)
        if command == Command.CONFIRM:
            outcome = Outcome.OK if (scalar, r) == self._kept else Outcome.BAD_SIGNATURE
            return outcome, edwards.to_bytes(regmap.VERDICT_VALID)
        if command == Command.BASE_MULTIPLY:
            point = edwards.encode(edwards.base)
        product = edwards.mul(scalar, point)
        self._kept = scalar, product
        return Outcome.OK if product else Outcome.BAD_POINT, product
