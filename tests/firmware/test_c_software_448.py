"""The core's commands for Curve448 in software, below the protocol code."""

import random
import struct
from functools import cache

import pytest
from builds import COMMANDS, PROTECTED
from c_library import NULL, SANITIZED, Block, Library, Status
from emulated import EmulatedLibrary, variants

from octacurve.firmware.generate.library import library_flags
from octacurve.sim import reference as ref
from octacurve.spec.commands import Command
from octacurve.spec.curves import CURVE448

ED, MONTGOMERY = ref.ED448, ref.CURVE448
P, L, TOP = ED.p, ED.order, 2**ED.bits
SPARE = 0xFF * TOP  # the bits of a 57th byte
ORDER_4 = ref.Point(1, 0)
MIXED = ED.add(ED.base, ORDER_4)
ON_TWIST = 6
RNG = random.Random(448)
SCALARS = [
    *(1, 2, 3, L - 1, L - 2, 2**445, 2**445 - 1, 2**446 // 3, 2**445 - 2**6, 2**8 - 2**3),
    *(RNG.randrange(L) for _ in range(2)),
]


def encoded(point):
    return ref.to_int(ED.encode(point))


@cache
def multiple(scalar, point=ED.base):
    return encoded(ED.multiply(scalar, point))


def request_of(library, command, scalar, point=None, signature=(), randomness=()):
    """Return the request, and a block for its result. Each operand has exactly its size."""
    size = MONTGOMERY.size if "EXCHANGE" in command.name else ED.size

    def place(values, each):
        content = b"".join(ref.to_bytes(value, each) for value in values if value is not None)
        return library.new(content).address if content else NULL

    operands = place([scalar], size), place([point], size)
    operands += place(signature, ED.size), place(randomness, ED.size)
    request = library.new(struct.pack(f"I4{library.POINTER}", command.value, *operands))
    return request, library.new(size)


def run(library, command, *operands, **more):
    """Return the result, or the status if there is none."""
    request, result = request_of(library, command, *operands, **more)
    status = library.call("software_448", CURVE448.code, request, result)
    has_result = status == Status.OK and command is not Command.VERIFY
    return ref.to_int(result.read()) if has_result else status


def verdict(library, k, a, r, s):
    return run(library, Command.VERIFY, k, a, signature=(r, s))


def shared(scalar, u):
    return MONTGOMERY.ladder(MONTGOMERY.clamp(ED.to_bytes(scalar)), u) or Status.ZERO_RESULT


@pytest.fixture(params=["large", pytest.param("small", marks=pytest.mark.full)])
def each_size(request):
    flags = library_flags(request.param)
    with Library((*SANITIZED, *flags)) as library:
        yield library


@pytest.mark.parametrize("u", [0, 1, P - 1, P, P + 1, 5, ON_TWIST, TOP - 1], ids=range(8))
def test_exchange(library, u):
    assert MONTGOMERY.ladder(4 * L, ON_TWIST)
    rng = random.Random(u)
    for scalar, blind in ((0, TOP - 1), (TOP - 1, 2**64), (rng.getrandbits(448), 3)):
        randomness = rng.getrandbits(448) | SPARE, blind | SPARE
        assert run(library, Command.EXCHANGE, scalar, u) == shared(scalar, u)
        protected = run(library, Command.PROTECTED_EXCHANGE, scalar, u, randomness=randomness)
        assert protected == shared(scalar, u)


def test_comb(each_size):
    for scalar in (0, L, L + 1, 4 * L, TOP - 2, TOP - 1, *SCALARS):
        assert run(each_size, Command.BASE_MULTIPLY, scalar | SPARE) == multiple(scalar)


@pytest.mark.parametrize("command", [Command.BASE_MULTIPLY, Command.POINT_MULTIPLY])
def test_shares_give_the_plain_answer(library, command):
    """A share may exceed the scalar by more than the number of points."""
    point, given = (ED.base, None) if command is Command.BASE_MULTIPLY else (MIXED, encoded(MIXED))
    pairs = [(0, TOP - 1), (0, 4 * L), (0, 4 * L + 1), (1, P), (1, 1), (1, 2), (TOP - 1, 1)]
    for scalar, share in (*pairs, (SCALARS[-1], SCALARS[-2])):
        operands, expected = (scalar | SPARE, given), multiple(scalar, point)
        randomness = P + 1 + scalar % 7 | SPARE, share | SPARE
        assert run(library, command, *operands) == expected
        assert run(library, PROTECTED[command], *operands, randomness=randomness) == expected


def test_only_a_canonical_point_is_multiplied(library):
    sign, off_curve = 1 << ED.sign_bit, next(y for y in range(9) if not ED.decode(ED.to_bytes(y)))
    strays = (encoded(ED.base) | 1 << bit for bit in range(ED.bits, ED.sign_bit))
    for point in (*strays, P, P + 1, 1 | sign, P - 1 | sign, off_curve):
        assert run(library, Command.POINT_MULTIPLY, 1, point) == Status.BAD_POINT
        protected = run(library, Command.PROTECTED_POINT_MULTIPLY, 1, point, randomness=(2, 3))
        assert protected == Status.BAD_POINT
    for point in (0, sign, 1, P - 1):
        assert run(library, Command.POINT_MULTIPLY, 5, point) == point


def test_windows(each_size):
    secret = SCALARS[-1]
    for k, s in zip((0, *SCALARS), (*SCALARS, 0), strict=True):
        points = multiple(secret), multiple(s - k * secret)
        assert verdict(each_size, k, *points, s) == Status.OK
        assert verdict(each_size, (k + 1) % L, *points, s) == Status.BAD_SIGNATURE


def test_the_equation_is_cofactorless_and_its_operands_are_read_whole(library):
    k, s = SCALARS[-2:]

    def commitment(k, a):
        return ED.add(ED.multiply(s, ED.base), ED.multiply(-k, a))

    a, r = encoded(MIXED), encoded(commitment(k, MIXED))
    assert verdict(library, k, a, r, s) == Status.OK
    forgeries = [
        (k, a, encoded(ED.add(commitment(k, MIXED), ORDER_4)), s),
        (k, a, r ^ 1 << ED.sign_bit, s),
        (k, a, r | TOP, s),
        (k, a | TOP, r, s),
        (k, a, r, s + L),
        (k, a, r, s | TOP),
        (k, encoded(ORDER_4), encoded(commitment(k, ORDER_4)), s),
        (k, encoded(ED.base), encoded(ref.NEUTRAL), k),
        (1, a, encoded(ED.negate(ORDER_4)), 1),
    ]
    for forgery in forgeries:
        assert verdict(library, *forgery) == Status.BAD_SIGNATURE


def test_an_unknown_command_is_refused(library):
    unknown = library.new(struct.pack("I4Q", 0xFF, *[NULL] * 4))
    assert library.call("software_448", CURVE448.code, unknown, NULL) == Status.UNSUPPORTED


@pytest.fixture(params=["host", *variants("cortex-m4", tables="small", compiler="gcc")])
def optimised(request):
    host = request.param == "host"
    with Library(("-O2",)) if host else EmulatedLibrary(*request.param).hurry() as library:
        yield library


@pytest.mark.parametrize(
    "command", [c for c in COMMANDS if c is not Command.WIPE and "CONFIRM" not in c.name]
)
def test_each_cpu_answers_rightly_and_leaves_no_trace_on_the_stack(optimised, command):
    """The operands change, but not their addresses."""
    name = command.name.removeprefix("PROTECTED_")
    points = {"EXCHANGE": ON_TWIST, "EXCHANGE_PUBLIC": None, "BASE_MULTIPLY": None}
    point = points.get(name, encoded(ED.base))
    request, result = request_of(
        optimised, command, 0, point, (0, 0), (0, 0) * (name != command.name)
    )
    layout = f"I4{optimised.POINTER}"
    _, scalar, _, signature, randomness = struct.unpack(layout, request.read())
    stacks = []
    for k, s in (SCALARS[-2:], (L - 1, 2)):
        Block(optimised, scalar, result.size).write(ref.to_bytes(k, result.size))
        for address in filter(None, (signature, randomness)):
            Block(optimised, address, 0).write(ED.to_bytes(multiple(s - k)) + ED.to_bytes(s))
        stacks.append(optimised.residue("software_448", CURVE448.code, request, result))
        if command is Command.VERIFY:
            assert optimised.call("software_448", CURVE448.code, request, result) == Status.OK
        else:
            expected = shared(k, point or CURVE448.base_u) if "EXCHANGE" in name else multiple(k)
            assert ref.to_int(result.read()) == expected
    assert stacks[0] == stacks[1]
