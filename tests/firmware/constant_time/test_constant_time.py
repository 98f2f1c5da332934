"""The compiled library does the same steps, at the same addresses, whatever its secret."""

import hashlib
import random
from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest
from tracing import Tracer, check_calls, compilations

from octacurve.firmware.generate.tables import TABLES
from octacurve.sim import reference
from octacurve.sim.core.model import CoreModel
from octacurve.sim.cpu.cross_compile import CPUS, EVERY_CPU, Compilation
from octacurve.sim.reference import ED448, ED25519, EDWARDS, MONTGOMERY, to_bytes, to_int
from octacurve.spec.build import Build
from octacurve.spec.curves import MOTE_CURVES

L = ED25519.order

RANDOM = random.Random(4)
ONES = b"\xff" * 57
SECRETS = [bytes(57), RANDOM.randbytes(57)]
EDGE_SECRETS = [
    *map(to_bytes, (0, 1, L - 1, L, 2**254)),
    *(bytes([pattern]) * 32 for pattern in (0xFF, 0x55, 0x88)),
]

TEXT = b"public\0"
BASE = ED25519.encode(ED25519.base)
PEER = RANDOM.randbytes(56)
POINT = reference.ed25519_public(RANDOM.randbytes(32))

PLAIN, PROTECTED = "secret_calls.c", "protected_calls.c"
each_file = pytest.mark.parametrize("file", [PLAIN, PROTECTED])
AT_OS = [(cpu, "large", "-Os") for cpu in CPUS]
ON_M4 = [("cortex-m4", "large", "-Os")]


def modulo_order(secret):
    r = to_int(secret[:32]) % L
    return to_bytes(r) + to_bytes((r * r + r) % L)


def modulo_order_448(secret):
    r = to_int(secret * 2) % ED448.order
    return ED448.to_bytes(r) + ED448.to_bytes((r * r + to_int(secret)) % ED448.order)


@cache
def calls(curve, file):
    """Return each function of `file` by a name, with its point and its answer."""
    group, edwards = MONTGOMERY[curve], EDWARDS.get(curve)
    size, base_u = group.size, group.to_bytes(group.base_u)

    def signatures(secret):
        seed = secret[: edwards.size]
        variants = [(b"", False), (TEXT, False), (TEXT, True, secret[:32])]
        signed = (edwards.sign(seed, TEXT, *each) for each in variants[: 3 if file == PLAIN else 1])
        return edwards.public(seed) + b"".join(signed)

    found = {"agree": (PEER, lambda secret: group.exchange(secret[:size], PEER[:size]))}
    if edwards:
        found["sign"] = None, signatures
        found["agree on a public key"] = None, lambda secret: group.exchange(secret[:size], base_u)
    if curve == "25519":
        found["multiply"] = POINT, lambda secret: reference.ed25519_mul(secret[:32], POINT)
    if (curve, file) == ("25519", PLAIN):
        found |= {
            "base_multiply": (None, lambda secret: reference.ed25519_mul(secret[:32], BASE)),
            "modulo_order": (None, modulo_order),
            "sha512": (None, lambda secret: hashlib.sha512(secret[:32]).digest()),
        }
    return {name: (name.split()[0], at, cache(answer)) for name, (at, answer) in found.items()}


def check(compilation, curve, file, secrets=SECRETS, core=None, but=()):
    chosen = [call for name, call in calls(curve, file).items() if name not in but]
    check_calls(compilation, file, chosen, secrets, core, [f"-DCURVE_{curve.upper()}"])


@pytest.mark.parametrize(
    "compilation", compilations([*AT_OS, *((cpu, "small", "-O2") for cpu in CPUS)], TABLES)
)
def test_software(compilation):
    check(compilation, "25519", PLAIN)


@pytest.mark.parametrize("compilation", compilations(AT_OS))
def test_software_under_protection(compilation):
    check(compilation, "25519", PROTECTED)


@each_file
@pytest.mark.parametrize("compilation", compilations())
def test_software_on_edge_secrets(compilation, file):
    """No edge comes through a hash."""
    check(compilation, "25519", file, EDGE_SECRETS, but=("sign", "sha512"))


@pytest.mark.parametrize("compilation", compilations(ON_M4, TABLES))
def test_software_for_448(compilation):
    """The tables change only the comb."""
    check(compilation, "448", PLAIN, but=["agree"] * (compilation.tables == "small"))


@pytest.mark.parametrize("compilation", compilations())
def test_software_for_448_under_protection(compilation):
    check(compilation, "448", PROTECTED)


@each_file
@pytest.mark.parametrize("compilation", compilations([("cortex-m3", "large", "-Os")]))
def test_software_for_the_shortest_mote_curve(compilation, file):
    check(compilation, "mote159", file, [*SECRETS, ONES])


@pytest.mark.parametrize("file", [PLAIN, pytest.param(PROTECTED, marks=pytest.mark.full)])
@pytest.mark.parametrize("curve", [curve.name for curve in MOTE_CURVES[1:]])
def test_the_same_code_for_the_other_mote_curves(curve, file):
    check(Compilation("cortex-m3"), curve, file)


@pytest.mark.parametrize("compilation", compilations(AT_OS))
def test_shake256_and_the_scalars_of_448(compilation):
    functions = [
        ("shake256", None, lambda secret: hashlib.shake_256(secret).digest(200)),
        ("modulo_order_448", None, modulo_order_448),
    ]
    edges = [ED448.to_bytes(ED448.order + step) for step in (-1, 0, 1)]
    check_calls(compilation, PLAIN, functions, [*SECRETS, ONES, *edges])


def check_driver(compilation, curve, file, secrets):
    with closing(CoreModel(Build.named("fast", curve))) as core:
        check(compilation, curve, file, secrets, core)


@each_file
@pytest.mark.parametrize("compilation", compilations([(c, "large", "-Os") for c in EVERY_CPU]))
def test_driver(compilation, file):
    """Not zero: the driver takes a neutral multiple of the base point for a fault."""
    check_driver(compilation, "25519", file, [to_bytes(1), SECRETS[1], ONES])


@pytest.mark.parametrize("compilation", compilations())
def test_the_same_driver_with_the_odd_last_byte_of_448(compilation):
    check_driver(compilation, "448", PROTECTED, SECRETS)


@pytest.mark.full
@each_file
@pytest.mark.parametrize("curve", ["448", "mote159"])
def test_the_calls_of_the_other_curves_on_the_driver(curve, file):
    check_driver(Compilation("cortex-m4"), curve, file, [*SECRETS, ONES])


@pytest.mark.parametrize("compilation", compilations([("vexriscv", "large", "-Os")]))
def test_driver_with_the_hash_option(compilation):
    def in_slot(secret):
        return reference.x25519(secret, PEER[:32]) + reference.ed25519_sign(secret, PEER[:32])

    functions = [
        *map(calls("25519", PLAIN).get, ("sign", "sha512")),
        ("use_slot", PEER, in_slot),
        ("stream", None, lambda secret: hashlib.sha512(secret * 9).digest()),
    ]
    secrets = [secret[:32] for secret in SECRETS]
    with closing(CoreModel(Build(with_hash=True))) as core:
        check_calls(replace(compilation, with_hash=True), PLAIN, functions, secrets, core)


@pytest.mark.full
@pytest.mark.parametrize("cpu", sorted(EVERY_CPU.keys() - CPUS.keys()))
def test_a_call_of_the_compiler_s_runtime_is_caught(cpu):
    tracer = Tracer(
        Compilation(cpu, compiler="gcc"), "planted_leaks.c", ["no_leak", "long_multiply"]
    )
    assert not tracer.examine("no_leak", SECRETS)[0]
    assert "a compiler's helper" in tracer.examine("long_multiply", SECRETS)[0]


@pytest.mark.parametrize("compilation", compilations(AT_OS, among=CPUS))
def test_planted_leaks_are_caught(compilation):
    expected = {
        "no_leak": set(),
        "branch": {"instruction addresses"},
        "table_read": {"data addresses"},
        "table_write": {"data addresses"},
        "long_multiply": {"umull"} if compilation.cpu == "cortex-m3" else set(),
        "divide": {"div"} if compilation.cpu == "vexriscv" else {"udiv"},
    }
    tracer = Tracer(compilation, "planted_leaks.c", list(expected))
    assert {function: tracer.examine(function, SECRETS)[0] for function in expected} == expected
